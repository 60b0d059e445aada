// scenepress.octahedral/1: a unit vector on an octahedron that is turned by 45 degrees. The fields are u, v and s.
// Parameter 0 is their number of bits together.
#ifndef SP_OCTAHEDRAL_GLSL
#define SP_OCTAHEDRAL_GLSL

SP_FN uint sp_octahedral_u_bits(uint bits) {
    return bits / 2u;
}

SP_FN uint sp_octahedral_v_bits(uint bits) {
    return (bits - 1u) / 2u;
}

// The upper half is this much taller than the lower.
const float sp_octahedral_stretch = 1.01f;

SP_FN vec4 sp_octahedral(uvec4 fields, SP_IN(SpParams) params, vec4) {
    int u_max = int(sp_mask(sp_octahedral_u_bits(params.words[0])));
    int v_max = int(sp_mask(sp_octahedral_v_bits(params.words[0])));
    bool upper = fields.z != 0u;

    // The point on the octahedron, times u_max * v_max. Both a and b are odd, so nothing is rounded.
    int a = (2 * int(fields.x) - u_max) * v_max;
    int b = (2 * int(fields.y) - v_max) * u_max;
    int x = (a - b) >> 1;
    int y = (a + b) >> 1;
    int height = u_max * v_max - max(abs(a), abs(b));
    vec3 n = normalize(vec3(float(x), float(y), float(height) * (upper ? sp_octahedral_stretch : -1.0f)));

    // A tangent's basis depends on whether |y| > |z|. The integers decide that, and y moves by its last bits
    // where rounding says otherwise, so that comparing the floats gives one answer on every device.
    bool y_is_greater = clamp(abs(y) - height, 0, 1 << 24) * 100 > (upper ? height : 0);
    uint y_bits = floatBitsToUint(n.y) & 0x7fffffffu;
    uint z_bits = floatBitsToUint(n.z) & 0x7fffffffu;
    y_bits = y_is_greater ? max(y_bits, z_bits + 1u) : min(y_bits, z_bits);
    return vec4(n.x, uintBitsToFloat(y_bits | (uint(y) & 0x80000000u)), n.z, 1.0f);
}

#endif
