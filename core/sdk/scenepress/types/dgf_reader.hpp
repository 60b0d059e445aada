// Decodes whole DGF blocks on the CPU. It needs Highway's headers, and uses 128-bit vectors of the baseline
// target.
#pragma once

#include "dgf.hpp"
#include "strip_reader.hpp"

namespace sp::dgf {

namespace reading {

using namespace glsl;
namespace hn = hwy::HWY_NAMESPACE;

using Words = hn::Vec<hn::Full128<uint32_t>>;
using Floats = hn::Vec<hn::Full128<float>>;

/// A float with this exponent has an integer in the low bits of its mantissa.
inline constexpr uint32_t integer_exponent = 127 + 23;
inline constexpr float integer_bias = 0x1p23F;

/// Takes three fields of up to 16 bits out of 16 bytes, without a shift for each lane, which SSE lacks: a
/// field stays where it is in its bytes, under an exponent that makes up for that.
class FieldPicker {
public:
    FieldPicker(Words starts, Words widths) {
        const auto exponent = [](Words biased) { return hn::BitCast(floats, hn::ShiftLeft<23>(biased)); };
        const auto power = [&](Words bits) {
            return hn::BitCast(words, hn::ConvertInRangeTo(hn::Full128<int32_t>(),
                                                           exponent(hn::Add(bits, hn::Set(words, 127)))));
        };
        const Words shifts = hn::And(starts, hn::Set(words, 7));
        const Words low_bytes = hn::Dup128VecFromValues(words, 0, 0x04040404, 0x08080808, 0x0c0c0c0c);
        bytes_ =
            hn::Add(hn::TableLookupBytes(hn::ShiftRight<3>(starts), low_bytes), hn::Set(words, 0x03020100));
        mask_ = hn::Sub(power(hn::Add(shifts, widths)), power(shifts));
        exponent_ = exponent(hn::Sub(hn::Set(words, integer_exponent), shifts));
        rest_ = hn::Sub(hn::Set(floats, integer_bias), exponent_);
    }

    /// Each field plus the `integer_bias`.
    Floats operator()(Words bytes) const {
        const Words bits = hn::And(hn::TableLookupBytes(bytes, bytes_), mask_);
        return hn::Add(hn::Or(hn::BitCast(floats, bits), exponent_), rest_);
    }

private:
    static constexpr hn::Full128<uint32_t> words{};
    static constexpr hn::Full128<float> floats{};

    Words bytes_;
    Words mask_;
    Floats exponent_;
    Floats rest_;
};

/// Sets four vertices' grid from the low halves of their lanes.
inline void store_grid(Floats a, Floats b, Floats c, Floats d, sp_cluster& out, uint32_t first) {
    const hn::Full128<uint16_t> shorts;
    const hn::Full128<uint32_t> words;
    const auto halves = [&](Floats vertex) { return hn::BitCast(shorts, vertex); };
    const auto store = [&](int axis, Words four) {
        hn::StoreU(hn::LowerHalf(hn::BitCast(shorts, four)), hn::Full64<uint16_t>(), &out.grid[axis][first]);
    };
    const Words early = hn::ZipLower(words, halves(a), halves(b));
    const Words late = hn::ZipLower(words, halves(c), halves(d));
    store(0, hn::InterleaveLower(words, early, late));
    store(1, hn::InterleaveUpper(words, early, late));
    store(2, hn::InterleaveLower(words, hn::ZipUpper(words, halves(a), halves(b)),
                                 hn::ZipUpper(words, halves(c), halves(d))));
}

/// Whether `read_block` can read it. DGF demands that each two vertices take whole bytes.
inline bool is_regular(SpData block) {
    const uvec3 widths = sp_dgf_widths(block);
    return !sp_dgf_is_float_block(block) && (widths.x + widths.y + widths.z) % 4 == 0;
}

/// Writes positions four at a time, and a float more, and gives `take` the first vertex and the offsets of
/// each four.
inline void read_vertices(const SpCluster& cluster, const sp_params& params, float* to, const auto& take) {
    const hn::Full128<uint32_t> words;
    const hn::Full128<float> floats;
    const auto* block = static_cast<const uint8_t*>(cluster.data);
    const auto load = [&](const uint8_t* at) {
        return hn::BitCast(words, hn::LoadU(hn::Full128<uint8_t>(), at));
    };
    const uvec3 widths = sp_dgf_widths(block);
    const uint32_t size = widths.x + widths.y + widths.z;
    const Words starts = hn::Dup128VecFromValues(words, 0, widths.x, widths.x + widths.y, 0);
    const Words lane_widths = hn::Dup128VecFromValues(words, widths.x, widths.y, widths.z, 0);
    const FieldPicker even(starts, lane_widths);
    const FieldPicker odd(hn::Add(starts, hn::Set(words, size)), lane_widths);

    const auto whole_anchor = hn::ShiftRight<8>(hn::BitCast(hn::Full128<int32_t>(), load(block + 4)));
    const Floats anchor = hn::Sub(hn::ConvertTo(floats, whole_anchor), hn::Set(floats, integer_bias));
    const Floats step = hn::Set(floats, sp_dgf_step(block));
    const Floats origin = hn::BitCast(floats, hn::LoadU(words, &params.words[sp_dgf_origin]));
    const auto place = [&](Floats offset) {
        hn::StoreU(hn::Add(hn::Mul(hn::Add(offset, anchor), step), origin), floats,
                   to); // the next covers its end
        to += 3;
        return offset;
    };
    const uint8_t* next = block + sp_dgf_vertices_bit(block) / 8;
    for (uint32_t v = 0, count = cluster.vertex_count; v < count; v += 4, next += size / 2) {
        const Words early = load(next);
        const Words late = load(next + size / 4);
        const Floats a = place(even(early));
        const Floats b = place(odd(early));
        const Floats c = place(even(late));
        const Floats d = place(odd(late));
        take(v, a, b, c, d);
    }
}

/// The triangles need the spare rows of an sp_cluster.
inline void read_block(const SpCluster& cluster, const sp_params& params, float* positions,
                       uint8_t (*triangles)[3], const auto& take) {
    // The vertices come between, so that the strip's stores have reached the cache before it loads them.
    const SpStrip strip = sp_dgf_strip(cluster);
    strip::Indices indices;
    strip::read_indices(strip, strip::length_of(strip), indices);
    read_vertices(cluster, params, positions, take);
    strip::join_triangles(strip, indices, triangles);
}

/// For any block, with the shader's functions.
[[gnu::noinline]] inline void read_one_by_one(const sp_params& params, const void* stream, uint32_t index,
                                              sp_cluster& out) {
    const SpCluster cluster = sp_dgf_cluster(stream, params, index);
    for (uint32_t v = 0; v < cluster.vertex_count; ++v) {
        const SpVertex vertex = sp_dgf_vertex(cluster, params, v);
        out.elements[v] = vertex.element;
        for (int axis = 0; axis < 3; ++axis) {
            out.positions[v][axis] = vertex.position[axis];
            out.grid[axis][v] = static_cast<uint16_t>(vertex.grid[axis]);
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
    if (!reading::is_regular(cluster.data)) {
        reading::read_one_by_one(params, stream, index, out);
        return;
    }
    reading::read_block(cluster, params, out.positions[0], out.triangles,
                        [&](uint32_t first, auto... offsets) {
                            const reading::hn::Full128<uint32_t> words;
                            reading::store_grid(offsets..., out, first);
                            reading::hn::StoreU(reading::hn::Iota(words, cluster.locator + first), words,
                                                &out.elements[first]);
                        });
}

/// The same without the grid and the elements, and with the positions in the caller's memory, which has room
/// for `room` vertices. Returns false, and writes nothing, where that takes `decode_block`.
inline bool try_decode_surface(const sp_params& params, const void* stream, uint32_t index, float* positions,
                               size_t room, sp_cluster& out) {
    const glsl::SpCluster cluster = glsl::sp_dgf_cluster(stream, params, index);
    if (!reading::is_regular(cluster.data) || room < cluster.vertex_count + 4) {
        return false;
    }
    out.header = {cluster.vertex_count, cluster.triangle_count, cluster.locator};
    reading::read_block(cluster, params, positions, out.triangles, [](auto...) {});
    return true;
}

} // namespace sp::dgf
