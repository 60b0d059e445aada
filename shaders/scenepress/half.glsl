// scenepress.half/1: one IEEE binary16 field for each component. Parameter 0 is their number.
#ifndef SP_HALF_GLSL
#define SP_HALF_GLSL

// unpackHalf2x16 may flush subnormal values to zero, which is a larger error than a UV's bound.
SP_FN float sp_half_value(uint bits) {
    uint size = bits & 0x7fffu;
    uint exponent_shift = size >= 0x7c00u ? 224u : 112u;
    float value = size < 0x400u ? float(size) / 16777216.0f : uintBitsToFloat((size << 13u) + (exponent_shift << 23u));
    return bits > 0x7fffu ? -value : value;
}

SP_FN vec4 sp_half(uvec4 fields, SP_IN(SpParams), vec4) {
    return vec4(sp_half_value(fields.x), sp_half_value(fields.y), sp_half_value(fields.z), sp_half_value(fields.w));
}

#endif
