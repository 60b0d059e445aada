// scenepress.compact/1: clusters of up to 64 vertices and 128 triangles, each in one record of any length.
// docs/compact.md gives the layout.
#ifndef SP_COMPACT_GLSL
#define SP_COMPACT_GLSL

#include "culling_word.glsl"
#include "rows.glsl"
#include "strip.glsl"

// Indices into the parameters.
const uint sp_compact_clusters = 0u;
const uint sp_compact_vertices = 1u;
const uint sp_compact_triangles = 2u;
const uint sp_compact_max_vertices = 3u;
const uint sp_compact_max_triangles = 4u;
const uint sp_compact_min = 5u; // three floats each
const uint sp_compact_max = 8u;

const uint sp_compact_header_bits = 192u;
const uint sp_compact_has_repeats = 0x200u; // in the first word
const uint sp_compact_widest_offset = 24u;   // a wider axis holds floats

SP_FN SpData sp_compact_record(SpData data, uint index) {
    return sp_advance(data, sp_word(data, index), 4u);
}

// For each axis, the bits of the box's side in steps.
SP_FN uvec3 sp_compact_ranges(SpData record) {
    return (uvec3(sp_word(record, 1u)) >> uvec3(8u, 14u, 20u)) & 63u;
}

SP_FN uint sp_compact_widest(uvec3 ranges) {
    return max(ranges.x, max(ranges.y, ranges.z));
}

SP_FN float sp_compact_step(SpData record) {
    return uintBitsToFloat((sp_word(record, 1u) & 255u) << 23u);
}

SP_FN vec3 sp_compact_anchor(SpData record) {
    return uintBitsToFloat(uvec3(sp_word(record, 2u), sp_word(record, 3u), sp_word(record, 4u)));
}

SP_FN uvec4 sp_compact_widths(uvec3 ranges) {
    uvec4 widths = uvec4(ranges, 0u);
    for (int axis = 0; axis < 3; ++axis) {
        widths[axis] = ranges[axis] > sp_compact_widest_offset ? 32u : ranges[axis];
    }
    return widths;
}

// How far offsets are shifted to fit the 16 bits of a grid.
SP_FN uint sp_compact_grid_shift(uvec3 ranges) {
    return max(sp_compact_widest(ranges), 16u) - 16u;
}

// The strip ends where the attributes start.
SP_FN SpStrip sp_compact_strip(SpData record) {
    uint head = sp_word(record, 0u);
    SpStrip strip;
    strip.data = record;
    strip.triangle_count = (head & 127u) + 1u;
    strip.reuse_width = ((head >> 7u) & 3u) + 3u;
    strip.reuse = ((head >> 10u) & 2047u) * 8u;
    strip.top = (head >> 21u) * 8u;
    return strip;
}

SP_FN SpCluster sp_compact_cluster(SpData data, SP_IN(SpParams), uint index) {
    SpCluster cluster;
    cluster.data = sp_compact_record(data, index);
    cluster.vertex_count = (sp_word(cluster.data, 1u) >> 26u) + 1u;
    cluster.triangle_count = sp_compact_strip(cluster.data).triangle_count;
    cluster.locator = sp_word(data, index) * 4u + (sp_word(cluster.data, 0u) >> 21u);
    cluster.state = uvec4(0u);
    return cluster;
}

// Without a storage type, the first vertex's element is where the attributes would be.
SP_FN uint sp_compact_first_element(SpData record) {
    return sp_window(record, sp_compact_strip(record).top);
}

SP_FN SpVertex sp_compact_vertex(SP_IN(SpCluster) cluster, SP_IN(SpParams), uint vertex) {
    SpData record = cluster.data;
    uint rows = sp_compact_header_bits;
    uint row = vertex;
    if ((sp_word(record, 0u) & sp_compact_has_repeats) != 0u) {
        SpRepeats repeats = sp_repeats(record, rows, cluster.vertex_count);
        row = sp_repeated_row(record, repeats, vertex);
        rows = repeats.end;
    }
    uvec3 ranges = sp_compact_ranges(record);
    bool has_floats = sp_compact_widest(ranges) > sp_compact_widest_offset;
    uvec4 widths = has_floats ? sp_compact_widths(ranges) : uvec4(ranges, 0u);
    uvec3 offsets = uvec3(sp_row(record, rows + row * sp_sum(widths), widths));

    SpVertex result;
    result.element = sp_compact_first_element(record) + vertex;
    result.position = sp_compact_anchor(record) + vec3(offsets) * sp_compact_step(record);
    result.grid = has_floats ? uvec3(0u) : offsets >> sp_compact_grid_shift(ranges);
    for (int axis = 0; axis < 3; ++axis) {
        result.position[axis] = widths[axis] == 32u ? uintBitsToFloat(offsets[axis]) : result.position[axis];
    }
    return result;
}

SP_FN uvec3 sp_compact_triangle(SP_IN(SpCluster) cluster, SP_IN(SpParams), uint triangle) {
    return sp_strip_triangle(sp_compact_strip(cluster.data), triangle);
}

#ifdef SP_COOPERATIVE
#define sp_compact_cooperative

uvec3 sp_compact_lane_triangle(SpCluster cluster, SpParams params, uint first, inout uvec4 carry) {
    return sp_strip_lane_triangle(sp_compact_strip(cluster.data), first, carry);
}
#endif

SP_FN SpBounds sp_compact_bounds(SpData data, SP_IN(SpParams), uint index) {
    SpData record = sp_compact_record(data, index);
    uint word = sp_word(record, 5u);
    vec3 half_range = uintBitsToFloat((sp_compact_ranges(record) + 126u) << 23u);
    vec3 half_size = sp_culling_share(word) * half_range * sp_compact_step(record);
    return sp_culling_bounds(word, sp_compact_anchor(record) + half_size, half_size);
}

#endif
