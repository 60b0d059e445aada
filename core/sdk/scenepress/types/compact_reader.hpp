// Decodes whole compact records on the CPU, and cuts streams. It needs Highway's headers.
#pragma once

#include "compact.hpp"
#include "rows_reader.hpp"
#include "strip_reader.hpp"

#include <vector>

namespace sp::compact {

inline rows::List position_rows(const glsl::SpCluster& cluster) {
    using namespace glsl;
    return {cluster.data, sp_compact_header_bits, cluster.vertex_count,
            sp_sum(sp_compact_widths(sp_compact_ranges(cluster.data))),
            (sp_word(cluster.data, 0) & sp_compact_has_repeats) != 0};
}

/// Four at a time, for rows of up to 57 bits whose offsets are no floats. `places` must be whole up to the
/// next four.
inline void read_narrow_vertices(const glsl::SpCluster& cluster, const rows::Places& places,
                                 uint32_t grid_shift, sp_cluster& out) {
    using namespace glsl;
    namespace hn = hwy::HWY_NAMESPACE;
    const hn::Full128<int32_t> ints;
    const hn::Full128<float> floats;
    const hn::Full64<uint16_t> shorts;
    const SpData record = cluster.data;
    const uvec4 widths = sp_compact_widths(sp_compact_ranges(record));
    const vec3 anchor = sp_compact_anchor(record);
    const auto step = hn::Set(floats, sp_compact_step(record));
    for (uint32_t v = 0, count = cluster.vertex_count; v < count; v += 4) {
        const auto pair = [&](uint32_t first) {
            return hn::Dup128VecFromValues(hn::Full128<uint64_t>(), strip::bits_from(record, places[first]),
                                           strip::bits_from(record, places[first + 1]));
        };
        const auto early = pair(v);
        const auto late = pair(v + 2);
        const auto read_axis = [&](int axis, uint32_t skipped) {
            const auto shifted = [&](auto two) {
                return hn::BitCast(ints, hn::ShiftRightSame(two, static_cast<int>(skipped)));
            };
            const auto offsets = hn::And(hn::ConcatEven(ints, shifted(late), shifted(early)),
                                         hn::Set(ints, (1 << widths[axis]) - 1));
            const auto grid = hn::ShiftRightSame(hn::BitCast(hn::Full128<uint32_t>(), offsets),
                                                 static_cast<int>(grid_shift));
            hn::StoreU(hn::TruncateTo(shorts, grid), shorts, &out.grid[axis][v]);
            return hn::Add(hn::Set(floats, anchor[axis]), hn::Mul(hn::ConvertTo(floats, offsets), step));
        };
        hn::StoreInterleaved3(read_axis(0, 0), read_axis(1, widths.x), read_axis(2, widths.x + widths.y),
                              floats, out.positions[v]);
    }
}

/// Sets the positions and the grid.
inline void read_vertices(const glsl::SpCluster& cluster, sp_cluster& out) {
    using namespace glsl;
    const SpData record = cluster.data;
    const uint32_t count = cluster.vertex_count;
    const uvec3 ranges = sp_compact_ranges(record);
    const uvec4 widths = sp_compact_widths(ranges);
    const vec3 anchor = sp_compact_anchor(record);
    const float step = sp_compact_step(record);
    const uint32_t grid_shift = std::min(sp_compact_grid_shift(ranges), 16U);
    const uint32_t grid_mask = sp_compact_widest(ranges) > sp_compact_widest_offset ? 0 : UINT16_MAX;
    rows::Places places = position_rows(cluster).places();
    if (grid_mask != 0 && sp_sum(widths) <= 57) {
        std::fill_n(places.begin() + count, (0 - count) % 4, places[0]);
        read_narrow_vertices(cluster, places, grid_shift, out);
        return;
    }
    for (uint32_t axis = 0, skipped = 0; axis < 3; skipped += widths[static_cast<int>(axis++)]) {
        const uint32_t mask = sp_mask(widths[static_cast<int>(axis)]);
        const float low = anchor[static_cast<int>(axis)];
        for (uint32_t v = 0; v < count; ++v) {
            const uint32_t offset = strip::bits_from(record, places[v] + skipped) & mask;
            out.grid[axis][v] = static_cast<uint16_t>(offset >> grid_shift & grid_mask);
            out.positions[v][axis] =
                mask == UINT32_MAX ? std::bit_cast<float>(offset) : low + static_cast<float>(offset) * step;
        }
    }
}

/// The record must have passed the type's validator.
inline void decode_record(const void* stream, uint32_t index, sp_cluster& out) {
    const glsl::SpCluster cluster = glsl::sp_compact_cluster(stream, {}, index);
    out.header = {cluster.vertex_count, cluster.triangle_count, cluster.locator};
    read_vertices(cluster, out);
    const uint32_t first = glsl::sp_compact_first_element(cluster.data);
    for (uint32_t v = 0; v < strip::max_vertices; ++v) {
        out.elements[v] = first + v;
    }
    strip::read_triangles(glsl::sp_compact_strip(cluster.data), out.triangles);
}

struct Slice {
    sp_params params;
    std::vector<uint32_t> words;
};

/// Makes a stream of `count` clusters from `first` on, such as those of a part, with the whole's box and
/// limits. Only their own bytes and directory entries are read. Those are untrusted, so validate the result;
/// the parameters must have passed the type's `layout`.
inline Slice slice(const sp_params& params, std::span<const std::byte> stream, uint32_t first,
                   uint32_t count) {
    using namespace glsl;
    const auto start = [&](uint32_t cluster) { return sp_word(stream.data(), first + cluster); };
    // A mapped file may change, so the two ends are read once.
    const bool exists = uint64_t{first} + count <= params.words[sp_compact_clusters];
    const uint32_t begin = exists ? start(0) : 0;
    const uint32_t end = exists ? start(count) : 0;
    if (!exists || begin > end || end > stream.size() / 4) {
        throw Error("the clusters are not within their stream");
    }
    const uint32_t record_words = end - begin;
    Slice result{params, std::vector<uint32_t>(stream_words(count, record_words))};
    std::memcpy(&result.words[count + 1], stream.data() + size_t{begin} * 4, size_t{record_words} * 4);
    for (uint32_t i = 0; i <= count; ++i) {
        result.words[i] = (i < count ? start(i) : end) - begin + count + 1;
    }
    uint32_t* counts = result.params.words;
    counts[sp_compact_clusters] = count;
    counts[sp_compact_vertices] = counts[sp_compact_triangles] = 0;
    for (uint32_t i = 0; i < count && result.words[i] <= result.words[count]; ++i) {
        const SpCluster cluster = sp_compact_cluster(result.words.data(), params, i);
        counts[sp_compact_vertices] += cluster.vertex_count;
        counts[sp_compact_triangles] += cluster.triangle_count;
    }
    return result;
}

} // namespace sp::compact
