// scenepress.fixed/1: one signed 16-bit field for each component, in steps of 2^-14. Parameter 0 is their number.
#ifndef SP_FIXED_GLSL
#define SP_FIXED_GLSL

SP_FN vec4 sp_fixed(uvec4 fields, SP_IN(SpParams), vec4) {
    return vec4(ivec4(fields << 16u) >> 16) * (1.0f / 16384.0f);
}

#endif
