// scenepress.diamond/1: a tangent on a diamond in the plane of the decoded normal. The fields are t, ts and, if
// the stream keeps handedness, left. Parameter 1 is the number of bits in t and ts together.
#ifndef SP_DIAMOND_GLSL
#define SP_DIAMOND_GLSL

// The plane's first axis. The second is cross(first, normal).
SP_FN vec3 sp_diamond_axis(vec3 n) {
    return normalize(abs(n.y) > abs(n.z) ? vec3(n.y, -n.x, 0.0f) : vec3(n.z, 0.0f, -n.x));
}

SP_FN vec4 sp_diamond(uvec4 fields, SP_IN(SpParams) params, vec4 base) {
    int t_max = int(sp_mask(params.words[1] - 1u));
    int p = 2 * int(fields.x) - t_max;
    int q = (t_max - abs(p)) * (2 * int(fields.y) - 1);
    vec2 turn = normalize(vec2(float(p), float(q)));

    vec3 normal = vec3(base);
    vec3 axis = sp_diamond_axis(normal);
    return vec4(turn.x * axis + turn.y * cross(axis, normal), fields.z != 0u ? -1.0f : 1.0f);
}

#endif
