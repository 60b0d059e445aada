// Compiled as GLSL for the GPU and as C++ for the CPU.
SP_FN vec4 example_rgb565(uvec4 fields, SP_IN(SpParams) params, vec4 base) {
    return vec4(vec3(fields) / vec3(31.0f, 63.0f, 31.0f), 1.0f);
}
