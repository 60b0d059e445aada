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
    const rows::Places places = position_rows(cluster).places();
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
