// Writes blocks, as docs/format.md lays them out.
#pragma once

#include "../clusters/packer.hpp"

#include <scenepress/types/dgf.hpp>

namespace sp::dgf {

using namespace clusters;

/// Blocks in the order of their writing. Their primitive ids and user data are left zero.
struct BlockList {
    std::vector<Block> blocks;
    std::vector<uint32_t> culling;
    std::vector<uint32_t> sources; ///< the mesh's index for each vertex of each block
};

inline constexpr uint32_t has_user_data = 1U << 29;

/// As a block of either kind has them in its first word.
inline uint32_t counts_bits(uint32_t vertices, uint32_t triangles) {
    return (vertices - 1) << 10 | (triangles - 1) << 16;
}

void append_block(BlockList& list, const Chunk& chunk, int exponent, const Filled& filled);

/// Sorts `triangles`.
void append_float_blocks(BlockList& list, const Chunk& chunk, std::span<uint16_t> triangles,
                         uint32_t triangle_limit);

} // namespace sp::dgf
