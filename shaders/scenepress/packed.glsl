// scenepress.packed/1: all attributes of a cluster in one record, losslessly and with random access per vertex.
// A field's value is a base, plus a step for the vertex's island, plus a slope along the vertex's position, plus a
// residue of as few bits as the cluster needs. docs/packed.md gives the layout.
#ifndef SP_PACKED_GLSL
#define SP_PACKED_GLSL

const uint sp_packed_max_vertices = 64u;
const uint sp_packed_min_sloped_width = 6u; // narrower fields have no slope
const uint sp_packed_slope_width_bits = 4u;
const uint sp_packed_slope_shift_bits = 4u;

struct SpPackedRecord {
    SpData data;
    uint first_field; // a bit offset, as all the places here are
    uvec2 island_starts; // bit v - 1 is set where vertex v starts an island
    uint islands;
};

struct SpPackedField {
    uint residue_width;
    uint step_width;
    uint base;
    ivec3 slope;
    uint slope_shift;
    uint steps;
    uint residues;
    uint end;
};

SP_FN SpPackedRecord sp_packed_record(SpData data, uint locator, uint vertex_count) {
    SpPackedRecord record;
    record.data = sp_advance(data, locator >> 2u, 4u);
    uint bit = (locator & 3u) * 8u;
    uint flags = ((sp_word(record.data, 0u) >> bit) & 1u) * (vertex_count - 1u);
    uint low = min(flags, 32u);
    record.island_starts = uvec2(sp_bits(record.data, bit + 1u, low), sp_bits(record.data, bit + 33u, flags - low));
    record.islands = uint(1 + bitCount(record.island_starts.x) + bitCount(record.island_starts.y));
    record.first_field = bit + 1u + flags;
    return record;
}

SP_FN uint sp_packed_island(SP_IN(SpPackedRecord) record, uint vertex) {
    uint low = min(vertex, 32u);
    return uint(bitCount(record.island_starts.x & sp_mask(low)) + bitCount(record.island_starts.y & sp_mask(vertex - low)));
}

// Reads the header of a field of `width` bits.
SP_FN SpPackedField sp_packed_field(SP_IN(SpPackedRecord) record, uint bit, uint width, uint vertex_count) {
    uint size_bits = uint(findMSB(width) + 1);
    uint step_size_bits = record.islands > 1u ? size_bits : 0u;
    uint slope_flag_bits = width >= sp_packed_min_sloped_width ? 1u : 0u;
    uint head = sp_bits(record.data, bit, 32u);
    bit += size_bits + step_size_bits + slope_flag_bits;

    SpPackedField field;
    field.residue_width = head & ((1u << size_bits) - 1u);
    head >>= size_bits;
    field.step_width = head & ((1u << step_size_bits) - 1u);
    head >>= step_size_bits;
    field.slope = ivec3(0);
    field.slope_shift = 0u;
    if ((head & slope_flag_bits) != 0u) {
        uint slope_width = ((head >> 1u) & 15u) + 1u;
        field.slope_shift = (head >> (1u + sp_packed_slope_width_bits)) & 15u;
        bit += sp_packed_slope_width_bits + sp_packed_slope_shift_bits;
        uint xy = sp_bits(record.data, bit, 32u);
        uvec3 slope = uvec3(xy, xy >> slope_width, sp_bits(record.data, bit + 2u * slope_width, 32u));
        field.slope = ivec3(slope << (32u - slope_width)) >> int(32u - slope_width);
        bit += 3u * slope_width;
    }
    // Sums wrap around, so a residue or a step as wide as the field needs no base.
    uint base_width = max(field.residue_width, field.step_width) < width ? width : 0u;
    field.base = sp_bits(record.data, bit, base_width);
    field.steps = bit + base_width;
    field.residues = field.steps + record.islands * field.step_width;
    field.end = field.residues + vertex_count * field.residue_width;
    return field;
}

// The bits above the field's width are not yet cleared.
SP_FN uint sp_packed_value(SpData record, SP_IN(SpPackedField) field, uint vertex, uint island, uvec3 grid) {
    uvec3 terms = uvec3(field.slope) * grid;
    return field.base + uint(int(terms.x + terms.y + terms.z) >> int(field.slope_shift)) +
           sp_bits(record, field.steps + island * field.step_width, field.step_width) +
           sp_bits(record, field.residues + vertex * field.residue_width, field.residue_width);
}

SP_FN uvec4 sp_packed(SpData data, SP_IN(SpCluster) cluster, uint vertex, uvec3 grid, uvec4 widths, SP_INOUT(uint) cursor) {
    SpPackedRecord record = sp_packed_record(data, cluster.locator, cluster.vertex_count);
    uint island = sp_packed_island(record, vertex);
    uvec4 values = uvec4(0u);
    cursor = max(cursor, record.first_field);
    for (int f = 0; f < 4; ++f) {
        if (widths[f] != 0u) {
            SpPackedField field = sp_packed_field(record, cursor, widths[f], cluster.vertex_count);
            values[f] = sp_packed_value(record.data, field, vertex, island, grid) & sp_mask(widths[f]);
            cursor = field.end;
        }
    }
    return values;
}

#endif
