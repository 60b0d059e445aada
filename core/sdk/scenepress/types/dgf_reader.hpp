// Decodes whole DGF blocks on the CPU. It needs Highway's headers, and uses 128-bit vectors of the baseline target.
#pragma once

#include "dgf.hpp"
#include "strip_reader.hpp"

namespace sp::dgf {

namespace reading {

using namespace glsl;
namespace hn = hwy::HWY_NAMESPACE;

using strip::bits_from;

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
        strip::read_triangles(glsl::sp_dgf_strip(cluster), out.triangles);
    }
}

} // namespace sp::dgf
