// Reads a whole attribute of a scenepress.packed/2 record on the CPU. It is safe on untrusted bytes.
#pragma once

#include "packed.hpp"
#include "rows_reader.hpp"
#include "strip_reader.hpp"

namespace sp::packed {

namespace reading {

using namespace glsl;

/// `later_starts` has bit v - 1 set where vertex v starts an island, and no others.
inline void read_values(const SpTable& table, const rows::List& list, uint64_t later_starts,
                        const uvec4& widths, const sp_cluster& cluster, uint32_t (*fields)[4]) {
    const SpData record = list.data;
    const rows::Places places = list.places();
    std::memset(fields, 0, list.vertex_count * sizeof(*fields));
    uint64_t ends = later_starts | uint64_t{1} << (list.vertex_count - 1);
    for (uint32_t island = 0, begin = 0; ends != 0; ++island, ends &= ends - 1) {
        const uint32_t end = std::countr_zero(ends) + 1;
        const SpPlane plane = sp_packed2_plane(record, table, island, widths);
        for (int f = 0, skipped = 0; f < 4 && widths[f] != 0;
             skipped += static_cast<int>(table.residue_widths[f++])) {
            const uint32_t residue_mask = sp_mask(table.residue_widths[f]);
            const uint32_t mask = sp_mask(widths[f]);
            const uint32_t base = plane.bases[f];
            const ivec3 slope = plane.slopes[f];
            const uint32_t shift = table.shifts[f];
            const auto residue = [&](uint32_t v) -> uint32_t {
                return strip::bits_from(record, places[v] + skipped) & residue_mask;
            };
            if (table.slope_widths[f] == 0) {
                for (uint32_t v = begin; v < end; ++v) {
                    fields[v][f] = (base + residue(v)) & mask;
                }
                continue;
            }
            for (uint32_t v = begin; v < end; ++v) {
                const uvec3 grid(cluster.grid[0][v], cluster.grid[1][v], cluster.grid[2][v]);
                fields[v][f] = (base + sp_packed2_rise(slope, shift, grid) + residue(v)) & mask;
            }
        }
        begin = end;
    }
}

} // namespace reading

/// Reads the attribute at `cursor` as sp_storage_type.read does, and returns what is wrong with it or null.
inline const char* read_table(sp_bytes bytes, const sp_cluster& cluster, const sp_layout& layout,
                              uint32_t& cursor, uint32_t (*fields)[4], glsl::SpTable* found = nullptr) {
    using namespace reading;
    const char* const too_long = "its packed attributes run past the end of their stream";
    const uint32_t count = cluster.header.vertex_count;
    const uint32_t locator = cluster.header.locator;
    if (count == 0 || count > strip::max_vertices) {
        return "packed attributes need clusters of 1 to 64 vertices";
    }
    if (bytes.size <= tail_bytes + locator) {
        return "its packed attributes start past the end of their stream";
    }
    constexpr uint64_t longest_record = 1U << 31;
    const uint64_t end = std::min<uint64_t>((bytes.size - tail_bytes - locator / 4 * 4) * 8, longest_record);
    const SpData record = sp_advance(bytes.data, locator / 4, 4);
    const uint32_t start = locator % 4 * 8;
    const uint32_t first_table = sp_packed2_first_table(record, start, count);
    const uint32_t table_start = cursor == 0 ? first_table : cursor;
    if (table_start > end) {
        return too_long;
    }
    uvec4 widths(0);
    for (uint32_t f = 0; f < layout.field_count; ++f) {
        widths[static_cast<int>(f)] = layout.fields[f].width;
    }
    const SpTable table = sp_packed2_table(record, table_start, widths);
    if (any(greaterThan(table.residue_widths, widths))) {
        return "a packed field is wider than its type allows";
    }
    uint64_t later_starts = 0;
    if ((table.flags & sp_packed2_by_island) != 0) {
        if (first_table == start + 1) {
            return "a packed attribute has planes for islands that its record lacks";
        }
        later_starts = std::bit_cast<uint64_t>(sp_packed2_island_starts(record, start)) &
                       ((uint64_t{1} << (count - 1)) - 1);
    }
    const rows::List list{record, table.planes + (std::popcount(later_starts) + 1) * table.plane_size, count,
                          sp_sum(table.residue_widths), (table.flags & sp_packed2_has_repeats) != 0};
    const uint64_t table_end = list.start <= end ? list.end() : UINT64_MAX;
    if (table_end > end) {
        return too_long;
    }
    cursor = static_cast<uint32_t>(table_end);
    if (found) {
        *found = table;
    }
    if (fields) {
        read_values(table, list, later_starts, widths, cluster, fields);
    }
    return nullptr;
}

} // namespace sp::packed
