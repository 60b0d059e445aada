// Writes DGF blocks, as docs/format.md lays them out. Their primitive ids and user data are left zero.
#pragma once

#include "culling_word.hpp"
#include "dgf.hpp"
#include "strip_writer.hpp"

#include <optional>
#include <span>

namespace sp::dgf {

inline constexpr uint32_t opaque = 1U << 22;
inline constexpr uint32_t has_user_data = 1U << 29;

/// As a block of either kind has them in its first word.
inline uint32_t counts_bits(uint32_t vertices, uint32_t triangles) {
    return (vertices - 1) << 10 | (triangles - 1) << 16;
}

/// The narrowest widths, widened until they sum to a multiple of 4.
inline glm::uvec3 widths_for(glm::uvec3 largest_offset) {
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

/// Returns the culling word without its cone, or nothing if the strip and its vertices' offsets do not fit.
inline std::optional<uint32_t> write_block(const strip::Strip& strip, int exponent, glm::uvec3 anchor,
                                           const glm::uvec3* offsets, glm::uvec3 largest_offset,
                                           Block& block) {
    const glm::uvec3 widths = widths_for(largest_offset);
    const uint32_t vertex_bits = widths.x + widths.y + widths.z;
    if (glm::any(glm::greaterThan(widths, glm::uvec3(16))) || strip.triangle_count > max_triangles ||
        glsl::sp_dgf_whole_bytes(strip.vertex_count * vertex_bits) + strip.reuse_bits() + strip.back_bits() >
            body_bits) {
        return std::nullopt;
    }
    uint32_t words[32 + 2] = {glsl::sp_dgf_magic | (strip.reuse_width - 3) << 8 |
                                  counts_bits(strip.vertex_count, strip.triangle_count) | opaque,
                              static_cast<uint32_t>(exponent + exponent_bias) | anchor.x << 8,
                              (widths.x - 1) | (widths.y - 1) << 4 | anchor.y << 8,
                              (widths.z - 1) | anchor.z << 8, has_user_data};
    BitWriter front(words + Block::user_data + 1);
    for (const glm::uvec3 offset : std::span(offsets, strip.vertex_count)) {
        front.put(offset.x | offset.y << widths.x | uint64_t{offset.z} << (widths.x + widths.y), vertex_bits);
    }
    front.pad_to_byte();
    strip::write(strip, front, body_bits);
    std::memcpy(&block, words, sizeof(block));
    return culling::extent_bits(largest_offset, widths);
}

/// The counts must be within a float block's limits. Its culling word is 0.
inline Block float_block(std::span<const glm::vec3> positions, std::span<const uint8_t[3]> triangles) {
    assert(positions.size() <= glsl::sp_dgf_float_max_vertices &&
           triangles.size() <= glsl::sp_dgf_float_max_triangles);
    Block block{};
    BitWriter corners(&block.words[1]);
    for (const auto& [a, b, c] : triangles) {
        corners.put(a | b << 3 | c << 6, 9);
    }
    block.words[0] = glsl::sp_dgf_float_magic | counts_bits(static_cast<uint32_t>(positions.size()),
                                                            static_cast<uint32_t>(triangles.size()));
    block.words[4] = has_user_data;
    std::memcpy(&block.words[Block::user_data + 1], positions.data(), positions.size_bytes());
    return block;
}

} // namespace sp::dgf
