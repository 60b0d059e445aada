#include "block.hpp"

#include "../clusters/extent.hpp"

#include <scenepress/types/culling_word.hpp>
#include <scenepress/types/strip_writer.hpp>

#include <cassert>

namespace sp::dgf {

namespace {

constexpr uint32_t opaque = 1U << 22;

/// The narrowest widths, widened until they sum to a multiple of 4.
glm::uvec3 widths_for(glm::uvec3 largest_offset) {
    glm::uvec3 widths;
    for (int axis = 0; axis < 3; ++axis) {
        widths[axis] = std::bit_width(largest_offset[axis] | 1);
    }
    // Padding the narrowest axis loosens the culling box the least.
    while ((widths.x + widths.y + widths.z) % 4 != 0) {
        ++widths[widths.x <= std::min(widths.y, widths.z) ? 0 : widths.y <= widths.z ? 1 : 2];
    }
    return widths;
}

} // namespace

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
    const glm::uvec3 anchor = in_steps(extent.low);
    const glm::uvec3 largest_offset = in_steps(extent.high - extent.low);
    const glm::uvec3 widths = widths_for(largest_offset);

    uint32_t words[32 + 2] = {glsl::sp_dgf_magic | (strip.reuse_width - 3) << 8 |
                                  counts_bits(strip.vertex_count, strip.triangle_count) | opaque,
                              static_cast<uint32_t>(exponent - shift + exponent_bias) | anchor.x << 8,
                              (widths.x - 1) | (widths.y - 1) << 4 | anchor.y << 8,
                              (widths.z - 1) | anchor.z << 8, has_user_data};
    BitWriter front(words + Block::user_data + 1);
    for (const uint16_t vertex : vertices) {
        const glm::uvec3 offset = in_steps(hn::Load(df, &chunk.points[vertex].x) - extent.low);
        front.put(offset.x | offset.y << widths.x | uint64_t{offset.z} << (widths.x + widths.y),
                  widths.x + widths.y + widths.z);
    }
    front.pad_to_byte();
    assert(glm::all(glm::lessThanEqual(widths, glm::uvec3(16))) && exponent - shift >= min_exponent);
    strip::write(strip, front, block_bits - (Block::user_data + 1) * 32);
    std::memcpy(&list.blocks.emplace_back(), words, sizeof(Block));

    culling::EdgePairs edges;
    for (const uint16_t triangle : triangles) {
        const auto& corners = chunk.triangles[triangle].corners;
        edges.add(chunk.points[corners[0]], chunk.points[corners[1]], chunk.points[corners[2]]);
    }
    list.culling.push_back(culling::cone_bits(edges) | culling::extent_bits(largest_offset, widths));
}

} // namespace sp::dgf
