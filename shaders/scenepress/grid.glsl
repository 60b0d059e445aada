// scenepress.grid/1: each component is (origin + field) * 2^exponent. Parameter 0 is the number of components;
// component c has its field's width, its origin and its exponent in parameters 1 + 3c, 2 + 3c and 3 + 3c.
#ifndef SP_GRID_GLSL
#define SP_GRID_GLSL

SP_FN float sp_grid_value(uint field, uint origin, uint exponent) {
    return float(int(origin + field)) * uintBitsToFloat((exponent + 127u) << 23u);
}

SP_FN vec4 sp_grid(uvec4 fields, SP_IN(SpParams) params, vec4) {
    return vec4(sp_grid_value(fields.x, params.words[2], params.words[3]),
                sp_grid_value(fields.y, params.words[5], params.words[6]),
                sp_grid_value(fields.z, params.words[8], params.words[9]),
                sp_grid_value(fields.w, params.words[11], params.words[12]));
}

#endif
