// A glTF material, evaluated at a fragment. An application's own fragment shader starts by including this.
#extension GL_EXT_demote_to_helper_invocation : require
#extension GL_EXT_nonuniform_qualifier : require

#include "fragment.glsl"

layout(set = 0, binding = 5) uniform sampler2D sp_images[];

SP_ARRAY(SpMaterials, SpMaterial, 16);

#define SP_MATERIAL SpMaterials(frame.materials).at[inputs.material]

struct SpSurface {
    vec3 position; // relative to frame.origin
    vec3 to_eye;
    vec3 normal;
    vec4 base_color;
    vec3 emissive;
    float metallic;
    float roughness;
    float occlusion;
    bool unlit;
};

vec2 sp_map_uv(SpMap map) {
    vec2 uv = vec2(0.0);
#if SP_UV_SETS > 0
    uv = inputs.uv[0];
    [[unroll]] for (uint i = 1u; i < SP_UV_SETS; ++i) {
        uv = map.uv == i ? inputs.uv[i] : uv;
    }
#endif
    return mat2(map.matrix) * uv + map.offset;
}

mat2 sp_map_slopes(SpMap map) {
    mat2 slopes = mat2(0.0);
#if SP_UV_SETS > 0
    slopes = sp_uv_slopes(0u);
    [[unroll]] for (uint i = 1u; i < SP_UV_SETS; ++i) {
        slopes = map.uv == i ? sp_uv_slopes(i) : slopes;
    }
#endif
    return mat2(map.matrix) * slopes;
}

bool sp_has_map(uint which) {
    return SP_UV_SETS > 0 && SP_MATERIAL.maps[which].image != SP_NONE;
}

vec4 sp_sample(uint which) {
    if (!sp_has_map(which)) {
        return vec4(1.0);
    }
    SpMap map = SP_MATERIAL.maps[which];
    return SP_TEXTURE(sp_images[nonuniformEXT(map.image)], sp_map_uv(map), sp_map_slopes(map));
}

vec3 sp_direction(vec3 vector, vec3 otherwise) {
    float square = dot(vector, vector);
    return square > 1e-36 ? vector * inversesqrt(square) : otherwise;
}

// The columns are the tangent, bitangent and normal of the front side.
mat3 sp_tangent_frame(vec3 to_eye) {
    mat2x3 slopes = sp_position_slopes();
    vec3 across = slopes[0];
    vec3 down = slopes[1];
    float side = (SP_FRONT_FACING ? 1.0 : -1.0) * frame.parity;
#if SP_NORMALS
    vec3 normal = sp_direction(inputs.normal, to_eye * side * frame.parity);
#else
    vec3 normal = sp_direction(cross(down, across), to_eye * frame.parity) * side;
#endif
#if SP_TANGENTS
    vec3 tangent = sp_direction(inputs.tangent.xyz - normal * dot(normal, inputs.tangent.xyz), vec3(0.0));
    return mat3(tangent, cross(normal, tangent) * (inputs.tangent.w < 0.0 ? -1.0 : 1.0), normal);
#else
    if (!sp_has_map(SP_NORMAL_MAP)) {
        return mat3(vec3(0.0), vec3(0.0), normal);
    }
    // The directions in which u grows and v falls.
    mat2 uv = sp_map_slopes(SP_MATERIAL.maps[SP_NORMAL_MAP]);
    float turn = sign(determinant(uv));
    vec3 along_u = (across * uv[1].y - down * uv[0].y) * turn;
    vec3 tangent = sp_direction(along_u - normal * dot(normal, along_u), vec3(0.0));
    return mat3(tangent, cross(normal, tangent) * turn * side, normal);
#endif
}

// Discards the fragment if its alpha puts it in another pass, or in none.
SpSurface sp_surface() {
    sp_begin_fragment();
    SpSurface surface;
    surface.base_color = SP_MATERIAL.base_color * sp_sample(SP_BASE_COLOR_MAP);
#if SP_COLORS
    surface.base_color *= inputs.color;
#endif
#if SP_ALPHA == SP_ALPHA_MASK
    if (surface.base_color.a < SP_MATERIAL.alpha_cutoff) {
        demote;
    }
#elif SP_ALPHA != SP_ALPHA_OPAQUE
    if ((surface.base_color.a < SP_SOLID_ALPHA) == (SP_ALPHA == SP_ALPHA_SOLID)) {
        demote;
    }
#endif
    surface.position = sp_position();
    surface.to_eye = normalize(frame.eye.xyz - surface.position * frame.eye.w);

    mat3 basis = sp_tangent_frame(surface.to_eye);
    surface.normal = basis[2];
    if (sp_has_map(SP_NORMAL_MAP)) {
        vec3 bump = sp_sample(SP_NORMAL_MAP).xyz * 2.0 - 1.0;
        surface.normal = sp_direction(basis * vec3(bump.xy * SP_MATERIAL.normal_scale, bump.z), basis[2]);
    }
    surface.normal *= SP_FRONT_FACING ? 1.0 : -1.0;

    vec4 finish = sp_sample(SP_METALLIC_ROUGHNESS_MAP);
    surface.metallic = SP_MATERIAL.metallic * finish.b;
    surface.roughness = SP_MATERIAL.roughness * finish.g;
    surface.occlusion = mix(1.0, sp_sample(SP_OCCLUSION_MAP).r, SP_MATERIAL.occlusion_strength);
    surface.emissive = SP_MATERIAL.emissive * sp_sample(SP_EMISSIVE_MAP).rgb;
    surface.unlit = SP_MATERIAL.unlit != 0u;
    return surface;
}

#if !SP_DEPTH_ONLY
layout(location = 0) out vec4 sp_color;
#endif
#if SP_ALPHA == SP_ALPHA_TRANSLUCENT
layout(location = 1) out vec4 sp_absorbance;
#endif

// Translucent layers are summed for composite.frag, so their order does not matter.
void sp_write(vec3 color, float alpha) {
#if SP_ALPHA == SP_ALPHA_TRANSLUCENT
    alpha = clamp(alpha, 0.0, SP_SOLID_ALPHA);
    sp_color = vec4(color * alpha, alpha);
    sp_absorbance = vec4(-log2(1.0 - alpha));
#elif !SP_DEPTH_ONLY
    sp_color = vec4(color, 1.0);
#endif
}
