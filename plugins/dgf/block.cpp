#include "block.hpp"

#include "../clusters/extent.hpp"

#include <cassert>

namespace sp::dgf {

void append_block(BlockList& list, const Chunk& chunk, int exponent, const Filled& filled) {
    const auto& [strip, vertices, triangles] = filled;
    Extent extent;
    const size_t first_source = list.sources.size();
    list.sources.resize(first_source + vertices.size());
    for (size_t v = 0; v < vertices.size(); ++v) {
        extent = extent.with(chunk.points[vertices[v]]);
        list.sources[first_source + v] = chunk.sources[vertices[v]];
    }
    const int shift = extent.shift();
    const Floats scale = hn::Set(df, static_cast<float>(power_of_two(shift)));
    const auto in_steps = [&](Floats v) { return glm::uvec3(to_ivec3(hn::ConvertInRangeTo(di, v * scale))); };
    std::array<glm::uvec3, max_vertices> offsets;
    for (size_t v = 0; v < vertices.size(); ++v) {
        offsets[v] = in_steps(hn::Load(df, &chunk.points[vertices[v]].x) - extent.low);
    }
    const auto extent_bits = write_block(strip, exponent - shift, in_steps(extent.low), offsets.data(),
                                         in_steps(extent.high - extent.low), list.blocks.emplace_back());
    assert(extent_bits && exponent - shift >= min_exponent);

    culling::EdgePairs edges;
    for (const uint16_t triangle : triangles) {
        const auto& corners = chunk.triangles[triangle].corners;
        edges.add(chunk.points[corners[0]], chunk.points[corners[1]], chunk.points[corners[2]]);
    }
    list.culling.push_back(culling::cone_bits(edges) | *extent_bits);
}

} // namespace sp::dgf
