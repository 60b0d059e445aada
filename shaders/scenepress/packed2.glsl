// scenepress.packed/2: all attributes of a cluster in one record, losslessly and with random access per vertex.
// Each attribute has a table. A field's value is a plane, over the vertex's position, plus a residue of as few bits
// as the cluster needs. docs/packed.md gives the layout.
#ifndef SP_PACKED2_GLSL
#define SP_PACKED2_GLSL

#include "rows.glsl"

// A table's first two bits.
const uint sp_packed2_by_island = 1u;
const uint sp_packed2_has_repeats = 2u;

// All places are bit offsets from a word at or before the record's start.
struct SpTable {
    uint flags;
    uvec4 residue_widths;
    uvec4 slope_widths;
    uvec4 shifts;
    uint planes;
    uint plane_size;
};

struct SpPlane {
    uvec4 bases;
    ivec3 slopes[4];
};

// The bits that describe a field of this width.
SP_FN uint sp_packed2_descriptor_size(uint width) {
    return width > 1u ? 14u : width;
}

SP_FN SpTable sp_packed2_table(SpData record, uint bit, uvec4 widths) {
    uvec2 window = sp_wide_window(record, bit);
    SpTable table;
    table.flags = window.x & 3u;
    uint used = 2u;
    for (int f = 0; f < 4; ++f) {
        uint size = sp_packed2_descriptor_size(widths[f]);
        uint descriptor = sp_funnel(window, used) & ((1u << size) - 1u);
        table.residue_widths[f] = descriptor & 63u;
        table.slope_widths[f] = (descriptor >> 6u) & 15u;
        table.shifts[f] = descriptor >> 10u;
        used += size;
    }
    table.planes = bit + used;
    table.plane_size = sp_sum(widths) + 3u * sp_sum(table.slope_widths);
    return table;
}

SP_FN SpPlane sp_packed2_plane(SpData record, SP_IN(SpTable) table, uint island, uvec4 widths) {
    uint bit = table.planes + island * table.plane_size;
    SpPlane plane;
    plane.bases = sp_unmasked_row(record, bit, widths);
    bit += sp_sum(widths);
    for (int f = 0; f < 4; ++f) {
        uint width = table.slope_widths[f];
        uvec2 window = sp_wide_window(record, bit);
        plane.slopes[f] = ivec3(sp_low_signed(window.x, width), sp_low_signed(window.x >> width, width),
                                sp_low_signed(sp_funnel(window, 2u * width), width));
        bit += 3u * width;
    }
    return plane;
}

// What a plane adds to its base at a vertex.
SP_FN uint sp_packed2_rise(ivec3 slope, uint shift, uvec3 grid) {
    uvec3 terms = uvec3(slope) * grid;
    return uint(int(terms.x + terms.y + terms.z) >> int(shift));
}

// Where the first table starts, after the flag for islands and their starts.
SP_FN uint sp_packed2_first_table(SpData record, uint start, uint vertex_count) {
    return start + (((sp_word(record, 0u) >> start) & 1u) != 0u ? vertex_count : 1u);
}

// Bit v - 1 is set where vertex v starts an island. Those past the last vertex are stray.
SP_FN uvec2 sp_packed2_island_starts(SpData record, uint start) {
    return sp_wide_window(record, start + 1u);
}

SP_FN uvec4 sp_packed2(SpData data, SP_IN(SpCluster) cluster, uint vertex, uvec3 grid, uvec4 widths, SP_INOUT(uint) cursor) {
    SpData record = sp_advance(data, cluster.locator >> 2u, 4u);
    uint start = (cluster.locator & 3u) * 8u;
    uint count = cluster.vertex_count;
    SpTable table = sp_packed2_table(record, cursor == 0u ? sp_packed2_first_table(record, start, count) : cursor, widths);

    uint island = 0u;
    uint rows = table.planes + table.plane_size;
    if ((table.flags & sp_packed2_by_island) != 0u) {
        uvec2 starts = sp_packed2_island_starts(record, start);
        island = sp_rank(starts, vertex);
        rows += sp_rank(starts, count - 1u) * table.plane_size;
    }
    uint row = vertex;
    if ((table.flags & sp_packed2_has_repeats) != 0u) {
        SpRepeats repeats = sp_repeats(record, rows, count);
        row = sp_repeated_row(record, repeats, vertex);
        rows = repeats.end;
        count = repeats.rows;
    }
    uint size = sp_sum(table.residue_widths);
    cursor = rows + count * size;
    SpPlane plane = sp_packed2_plane(record, table, island, widths);
    uvec4 fields = plane.bases + sp_row(record, rows + row * size, table.residue_widths);
    for (int f = 0; f < 4; ++f) {
        fields[f] += sp_packed2_rise(plane.slopes[f], table.shifts[f], grid);
    }
    return sp_low_each(fields, widths);
}

#endif
