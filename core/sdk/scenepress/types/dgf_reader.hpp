// Decodes whole DGF blocks on the CPU. Walking the strip in order is several times faster there than the
// shader's random access. It needs Highway's headers, and uses 128-bit vectors of the baseline target.
#pragma once

#include "dgf.hpp"

#include <hwy/highway.h>

#include <algorithm>
#include <array>

namespace sp::dgf {

namespace reading {

using namespace glsl;
namespace hn = hwy::HWY_NAMESPACE;

/// With room for whole vectors to be written and read at its end.
using StripIndices = std::array<uint8_t, 3 * max_triangles + 16>;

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
inline uint32_t read_strip(const SpCluster& cluster, uint32_t length, StripIndices& strip) {
    constexpr uint64_t ones = 0x0101010101010101;
    const uint32_t width = sp_dgf_reuse_width(cluster.data);
    const uint32_t mask = (1U << width) - 1;
    uint32_t reuse_bit = cluster.state.x;
    uint64_t newest = 2;
    strip[0] = 0, strip[1] = 1, strip[2] = 2;
    for (uint32_t start = 3; start < length; start += 56) {
        const uint32_t count = std::min(length - start, 56U);
        const uint64_t used = ~(~uint64_t{0} >> count);
        const uint64_t flags = bits_below(cluster.data, flags_end(cluster) - (start - 3)) & used;
        // Eight at a time, as if all were new: one product spreads the flags over bytes, and one sums them.
        for (uint32_t i = 0; i < count; i += 8) {
            const uint64_t spread = (flags << i >> 56) * 0x8040201008040201 >> 7 & ones;
            const uint64_t numbers = (spread + newest) * ones;
            std::memcpy(&strip[start + i], &numbers, sizeof(numbers));
            newest = numbers >> 56;
        }
        uint64_t reused = ~flags & used;
        reuse_bit += std::popcount(reused) * width;
        for (uint32_t bit = reuse_bit; reused != 0; reused &= reused - 1) {
            bit -= width;
            strip[start + 63 - std::countr_zero(reused)] =
                static_cast<uint8_t>(bits_from(cluster.data, bit) & mask);
        }
    }
    return static_cast<uint32_t>(newest + 1);
}

inline void read_triangles(const SpCluster& cluster, uint8_t (*triangles)[3]) {
    StripIndices strip;
    read_strip(cluster, strip_length(cluster), strip);

    // Bytes 0 to 2 are a triangle, 3 and 4 the edge that it passed over, and 8 to 10 the next three indices.
    alignas(16) static constexpr uint8_t shuffles[4][16] = {
        {8, 9, 10}, {2, 1, 8, 0, 2}, {0, 2, 8, 2, 1}, {3, 4, 8}};
    const hn::Full128<uint8_t> bytes;
    auto state = hn::Zero(bytes);
    const uint8_t* next = strip.data();
    uint64_t controls = bits_from(cluster.data, block_bits - 64) >> 2;
    for (uint32_t t = 0, count = cluster.triangle_count; t < count; ++t, controls <<= 2) {
        if (t == 32) {
            controls = bits_from(cluster.data, block_bits - 64) << 62 |
                       bits_from(cluster.data, block_bits - 128) >> 2;
        }
        const uint64_t control = controls >> 62;
        state = hn::TableLookupBytes(hn::ConcatLowerLower(bytes, hn::LoadU(bytes, next), state),
                                     hn::Load(bytes, shuffles[control]));
        hn::StoreU(hn::ResizeBitCast(hn::Full32<uint8_t>(), state), hn::Full32<uint8_t>(), triangles[t]);
        next += 1 + 2 * static_cast<size_t>(control == restart);
    }
}

/// Four at a time, so up to three more than the block has.
inline void read_vertices(const SpCluster& cluster, const sp_params& params, sp_cluster& out) {
    const hn::Full128<uint64_t> longs;
    const hn::Full128<int32_t> ints;
    const hn::Full128<float> floats;
    const hn::Full64<uint16_t> shorts;
    const uvec3 widths = sp_dgf_widths(cluster.data);
    const uint32_t size = widths.x + widths.y + widths.z;
    const ivec3 anchor = sp_dgf_anchor(cluster.data);
    const float step = sp_dgf_step(cluster.data);
    const vec3 origin = sp_dgf_vector(params, sp_dgf_origin);
    const SpData block = cluster.data;
    auto elements = hn::Iota(hn::Full128<uint32_t>(), cluster.locator);
    uint32_t bit = sp_dgf_vertices_bit(block);
    for (uint32_t v = 0, count = cluster.vertex_count; v < count; v += 4, bit += 4 * size) {
        const auto pair = [&](uint32_t at) {
            return hn::Dup128VecFromValues(longs, bits_from(block, at), bits_from(block, at + size));
        };
        const auto low = pair(bit);
        const auto high = pair(bit + 2 * size);
        const auto read_axis = [&](int axis, uint32_t shift) {
            const auto shifted = [&](auto two) {
                return hn::BitCast(ints, hn::ShiftRightSame(two, static_cast<int>(shift)));
            };
            const auto offsets = hn::And(hn::ConcatEven(ints, shifted(high), shifted(low)),
                                         hn::Set(ints, (1 << widths[axis]) - 1));
            hn::StoreU(hn::TruncateTo(shorts, hn::BitCast(hn::Full128<uint32_t>(), offsets)), shorts,
                       &out.grid[axis][v]);
            const auto steps = hn::ConvertTo(floats, hn::Add(offsets, hn::Set(ints, anchor[axis])));
            return hn::Add(hn::Mul(steps, hn::Set(floats, step)), hn::Set(floats, origin[axis]));
        };
        hn::StoreInterleaved3(read_axis(0, 0), read_axis(1, widths.x), read_axis(2, widths.x + widths.y),
                              floats, out.positions[v]);
        hn::StoreU(elements, hn::Full128<uint32_t>(), &out.elements[v]);
        elements = hn::Add(elements, hn::Set(hn::Full128<uint32_t>(), 4));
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
