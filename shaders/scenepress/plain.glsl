// scenepress.plain/1: glTF's floats and integers. Parameters: component type, components, normalized, columns.
#ifndef SP_PLAIN_GLSL
#define SP_PLAIN_GLSL

SP_FN vec4 sp_plain(uvec4 fields, SP_IN(SpParams) params, vec4) {
    uint type = params.words[0];
    if (type == 5126u) {
        return uintBitsToFloat(fields);
    }
    uint width = type <= 5121u ? 8u : (type <= 5123u ? 16u : 32u);
    bool is_signed = type == 5120u || type == 5122u;
    vec4 value = is_signed ? vec4(ivec4(fields << (32u - width)) >> int(32u - width)) : vec4(fields);
    if (params.words[2] == 0u) {
        return value;
    }
    return max(value / float(sp_mask(is_signed ? width - 1u : width)), -1.0f);
}

#endif
