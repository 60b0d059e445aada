// Decodes whole DGF blocks on the CPU. Walking the strip in order is several times faster there than the
// shader's random access.
#pragma once

#include "dgf.hpp"

#include <algorithm>

namespace sp::dgf {

namespace reading {

using namespace glsl;

/// At least 57 bits from `bit` up. The culling words after the last block keep this within the stream.
inline uint64_t bits_from(SpData block, uint32_t bit) {
    uint64_t bits = 0;
    std::memcpy(&bits, static_cast<const std::byte*>(block) + bit / 8, sizeof(bits));
    return bits >> (bit % 8);
}

/// At least 57 bits from just below `end` down, at the top of the result.
inline uint64_t bits_below(SpData block, uint32_t end) {
    const uint32_t byte_end = (end + 7) / 8 * 8;
    return bits_from(block, byte_end - 64) << (byte_end - end);
}

inline uint32_t flags_end(const SpCluster& cluster) {
    return block_bits - 2 * (cluster.triangle_count - 1);
}

inline uint32_t strip_length(const SpCluster& cluster) {
    uint32_t length = cluster.triangle_count + 2;
    for (uint32_t done = 1; done < cluster.triangle_count; done += 32) {
        const uint64_t controls = bits_from(cluster.data, block_bits - 62 - 2 * done);
        const uint64_t restarts = ~(controls | controls >> 1) & 0x5555555555555555;
        length += 2 * std::popcount(restarts >> (64 - 2 * std::min(32U, cluster.triangle_count - done)));
    }
    return length;
}

/// Returns the number of vertices that the strip introduces.
inline uint32_t read_strip(const SpCluster& cluster, uint32_t length, uint8_t* strip) {
    const uint32_t width = sp_dgf_reuse_width(cluster.data);
    const uint32_t mask = sp_mask(width);
    uint32_t reuse_bit = cluster.state.x;
    uint32_t next = 3;
    strip[0] = 0, strip[1] = 1, strip[2] = 2;
    for (uint32_t start = 3; start < length; start += 56) {
        auto flags = static_cast<int64_t>(bits_below(cluster.data, flags_end(cluster) - (start - 3)));
        for (uint32_t i = start, end = std::min(length, start + 56); i < end; ++i, flags <<= 1) {
            const auto is_new = static_cast<uint32_t>(flags >> 63);
            const auto reused = static_cast<uint32_t>(bits_from(cluster.data, reuse_bit)) & mask;
            strip[i] = static_cast<uint8_t>((next & is_new) | (reused & ~is_new));
            next -= is_new;
            reuse_bit += width & ~is_new;
        }
    }
    return next;
}

inline void read_triangles(const SpCluster& cluster, uint8_t (*triangles)[3]) {
    uint8_t strip[3 * max_triangles];
    read_strip(cluster, strip_length(cluster), strip);

    // Each control's edge, as two bytes, at 16 times the control.
    uint64_t edges = 0;
    const uint8_t* last = strip - 1;
    uint64_t controls = bits_below(cluster.data, block_bits) >> 2;
    for (uint32_t t = 0; t < cluster.triangle_count; ++t, controls <<= 2) {
        if (t == 32) {
            controls = bits_from(cluster.data, block_bits - 64) << 62 |
                       bits_from(cluster.data, block_bits - 128) >> 2;
        }
        const auto shift = static_cast<uint32_t>(controls >> 62) * 16;
        last += shift == 0 ? 3 : 1;
        uint16_t restart = 0;
        std::memcpy(&restart, last - 2, sizeof(restart));
        edges |= restart;
        const uint64_t edge = edges >> shift & 0xffff;
        const uint64_t tip = *last;
        const auto corners = static_cast<uint32_t>(edge | tip << 16);
        std::memcpy(triangles[t], &corners, sizeof(corners));
        edges = tip * 0x010000010000 | (edge & 0xff00) << 16 | (edge & 0xff) << 32 |
                (edges << shift & 0xffff000000000000);
    }
}

inline void read_vertices(const SpCluster& cluster, const sp_params& params, sp_cluster& out) {
    const uvec3 widths = sp_dgf_widths(cluster.data);
    const uint32_t size = widths.x + widths.y + widths.z;
    const uvec3 masks = (uvec3(1) << widths) - 1U;
    const ivec3 anchor = sp_dgf_anchor(cluster.data);
    const float step = sp_dgf_step(cluster.data);
    const vec3 origin = sp_dgf_vector(params, sp_dgf_origin);
    const uint32_t count = cluster.vertex_count;
    uint32_t bit = sp_dgf_vertices_bit(cluster.data);
    for (uint32_t v = 0; v < count; ++v, bit += size) {
        const uint64_t bits = bits_from(cluster.data, bit);
        out.grid[0][v] = static_cast<uint16_t>(bits & masks.x);
        out.grid[1][v] = static_cast<uint16_t>(bits >> widths.x & masks.y);
        out.grid[2][v] = static_cast<uint16_t>(bits >> (widths.x + widths.y) & masks.z);
    }
    for (uint32_t v = 0; v < count; ++v) {
        for (int axis = 0; axis < 3; ++axis) {
            out.positions[v][axis] =
                static_cast<float>(anchor[axis] + out.grid[axis][v]) * step + origin[axis];
        }
        out.elements[v] = cluster.locator + v;
    }
}

inline void read_float_block(const SpCluster& cluster, const sp_params& params, sp_cluster& out) {
    for (uint32_t v = 0; v < cluster.vertex_count; ++v) {
        const SpVertex vertex = sp_dgf_vertex(cluster, params, v);
        out.elements[v] = vertex.element;
        for (int axis = 0; axis < 3; ++axis) {
            out.positions[v][axis] = vertex.position[axis];
            out.grid[axis][v] = 0;
        }
    }
    for (uint32_t t = 0; t < cluster.triangle_count; ++t) {
        const uvec3 corners = sp_dgf_triangle(cluster, params, t);
        for (int corner = 0; corner < 3; ++corner) {
            out.triangles[t][corner] = static_cast<uint8_t>(corners[corner]);
        }
    }
}

} // namespace reading

/// The block must have passed the type's validator.
inline void decode_block(const sp_params& params, const void* stream, uint32_t index, sp_cluster& out) {
    const glsl::SpCluster cluster = glsl::sp_dgf_cluster(stream, params, index);
    out.header = {cluster.vertex_count, cluster.triangle_count, cluster.locator};
    if (glsl::sp_dgf_is_float_block(cluster.data)) {
        reading::read_float_block(cluster, params, out);
    } else {
        reading::read_vertices(cluster, params, out);
        reading::read_triangles(cluster, out.triangles);
    }
}

} // namespace sp::dgf
