// Cuts a chunk into patches that each fill one cluster.
#pragma once

#include "chunk.hpp"
#include "strip.hpp"

#include <functional>

namespace sp::clusters {

enum class Effort { normal, max };

/// What one cluster may hold, besides 64 vertices. The defaults leave only the triangles limited.
struct Limits {
    static constexpr uint32_t none = 1U << 30;

    uint32_t triangles = strip::max_triangles;
    uint32_t bits = none;        ///< of the vertices' offsets and the strip together
    uint32_t vertex_bits = none; ///< of the offsets alone
    uint32_t reuse_bits = none;
    int offset_width = 255;  ///< along one axis
    bool has_anchor = false; ///< of 24 bits, with DGF's range of exponents
    /// With more vertices, a patch whose rim runs out starts no other island.
    uint32_t jump_vertices = strip::max_vertices;
};

struct PackOptions {
    Limits limits;
    Effort effort = Effort::normal;
    /// A patch on a finer grid that has fewer triangles is given up, as if its seed did not fit.
    uint32_t fewest_finer = 1;
};

/// The triangles of one block, as a strip. The spans last until the sink returns.
struct Filled {
    const strip::Strip& strip;
    std::span<const uint16_t> vertices;  ///< the chunk's number for each of the strip's
    std::span<const uint16_t> triangles; ///< in any order
};

using BlockSink = std::function<void(const Filled&)>;

/// Returns the triangles that no cluster can hold on a grid of this exponent.
std::vector<uint16_t> pack(const Chunk& chunk, int exponent, const PackOptions& options,
                           const BlockSink& sink);

} // namespace sp::clusters
