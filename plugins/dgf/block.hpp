// Makes blocks of a chunk's triangles.
#pragma once

#include "../clusters/packer.hpp"

#include <scenepress/types/dgf_writer.hpp>

namespace sp::dgf {

using namespace clusters;

/// Blocks in the order of their writing. Their primitive ids and user data are left zero.
struct BlockList {
    std::vector<Block> blocks;
    std::vector<uint32_t> culling;
    std::vector<uint32_t> sources; ///< the mesh's index for each vertex of each block
};

void append_block(BlockList& list, const Chunk& chunk, int exponent, const Filled& filled);

/// Sorts `triangles`.
void append_float_blocks(BlockList& list, const Chunk& chunk, std::span<uint16_t> triangles,
                         uint32_t triangle_limit);

} // namespace sp::dgf
