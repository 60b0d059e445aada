// Rows of up to four bit fields, and lists that store equal rows once. These read up to 12 bytes past the bits that
// they are asked for, so a stream that uses them ends in padding.
#ifndef SP_ROWS_GLSL
#define SP_ROWS_GLSL

// The lowest 0 to 32 bits, as they are and as a signed number. A GPU has an instruction for each.
#if defined(__cplusplus) || defined(SP_HLSL)
SP_FN uint sp_low(uint bits, uint width) {
    return bits & sp_mask(width);
}

SP_FN int sp_low_signed(uint bits, uint width) {
    return width == 0u ? 0 : sp_signed(bits, width);
}
#else
uint sp_low(uint bits, uint width) {
    return bitfieldExtract(bits, 0, int(width));
}

int sp_low_signed(uint bits, uint width) {
    return bitfieldExtract(int(bits), 0, int(width));
}
#endif

// The 32 bits that start 0 to 63 places up in a pair of words, with zeros above its end.
SP_FN uint sp_funnel(uvec2 pair, uint shift) {
#ifdef SP_PORTABLE
    uint low = shift < 32u ? pair.x : pair.y;
    uint high = shift < 32u ? pair.y : 0u;
    return low >> (shift & 31u) | high << 1u << (~shift & 31u);
#else
    return uint((uint64_t(pair.y) << 32u | uint64_t(pair.x)) >> shift);
#endif
}

// The 32 bits from a bit offset on.
SP_FN uint sp_window(SpData data, uint bit) {
    SpData at = sp_advance(data, bit >> 5u, 4u);
    return sp_funnel(uvec2(sp_word(at, 0u), sp_word(at, 1u)), bit & 31u);
}

// The 64 bits from a bit offset on.
SP_FN uvec2 sp_wide_window(SpData data, uint bit) {
    SpData at = sp_advance(data, bit >> 5u, 4u);
    uint middle = sp_word(at, 1u);
    return uvec2(sp_funnel(uvec2(sp_word(at, 0u), middle), bit & 31u), sp_funnel(uvec2(middle, sp_word(at, 2u)), bit & 31u));
}

SP_FN uint sp_sum(uvec4 widths) {
    return widths.x + widths.y + widths.z + widths.w;
}

// Four fields of 0 to 32 bits, one after another. Each has stray bits above its width.
SP_FN uvec4 sp_unmasked_row(SpData data, uint bit, uvec4 widths) {
    uvec2 window = sp_wide_window(data, bit);
    uint half_way = widths.x + widths.y;
    uvec4 row = uvec4(window.x, sp_funnel(window, widths.x), 0u, 0u);
    if (sp_sum(widths) > 63u && widths.z + widths.w != 0u) {
        window = sp_wide_window(data, bit + half_way);
        half_way = 0u;
    }
    row.z = sp_funnel(window, half_way & 63u);
    row.w = sp_funnel(window, (half_way + widths.z) & 63u);
    return row;
}

SP_FN uvec4 sp_low_each(uvec4 row, uvec4 widths) {
    return uvec4(sp_low(row.x, widths.x), sp_low(row.y, widths.y), sp_low(row.z, widths.z), sp_low(row.w, widths.w));
}

SP_FN uvec4 sp_row(SpData data, uint bit, uvec4 widths) {
    return sp_low_each(sp_unmasked_row(data, bit, widths), widths);
}

// The set bits among the lowest 0 to 64.
SP_FN uint sp_rank(uvec2 bits, uint below) {
    uint low = min(below, 32u);
    return uint(bitCount(sp_low(bits.x, low)) + bitCount(sp_low(bits.y, below - low)));
}

// Which row each of up to 64 vertices has, where some share one.
struct SpRepeats {
    uint rows;
    uint flagged; // as many as the rows, or 0 if every vertex has a reference
    uvec2 firsts; // a bit for each vertex that takes the next row. Those past the last vertex are stray.
    uint width;   // of a reference
    uint references;
    uint end;
};

SP_FN SpRepeats sp_repeats(SpData data, uint bit, uint vertex_count) {
    uint head = sp_window(data, bit);
    uint has_flags = (head >> 6u) & 1u;
    SpRepeats repeats;
    repeats.rows = (head & 63u) + 1u;
    repeats.flagged = has_flags * repeats.rows;
    repeats.firsts = sp_wide_window(data, bit + 7u) * has_flags;
    repeats.width = uint(findMSB(head & 63u) + 1);
    repeats.references = bit + 7u + has_flags * vertex_count;
    repeats.end = repeats.references + (vertex_count - repeats.flagged) * repeats.width;
    return repeats;
}

SP_FN uint sp_repeated_row(SpData data, SP_IN(SpRepeats) repeats, uint vertex) {
    uint next = sp_rank(repeats.firsts, vertex);
    uint reference = sp_low(sp_window(data, repeats.references + (vertex - next) * repeats.width), repeats.width);
    return (sp_funnel(repeats.firsts, vertex) & 1u) != 0u ? next : min(reference, repeats.rows - 1u);
}

#endif
