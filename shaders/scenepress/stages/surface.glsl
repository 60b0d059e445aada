// A glTF material, evaluated at a fragment. An application's own fragment shader starts by including this.
#extension GL_EXT_demote_to_helper_invocation : require
#extension GL_EXT_nonuniform_qualifier : require

#include "frame.glsl"

layout(location = 0) in Varyings {
#include "varyings.glsl"
}
inputs;

layout(set = 0, binding = 4) uniform sampler2D sp_images[];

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

bool sp_has_map(uint which) {
    return SP_UV_SETS > 0 && SP_MATERIAL.maps[which].image != SP_NONE;
}

vec4 sp_sample(uint which) {
    if (!sp_has_map(which)) {
        return vec4(1.0);
    }
    SpMap map = SP_MATERIAL.maps[which];
    return texture(sp_images[nonuniformEXT(map.image)], sp_map_uv(map));
}

vec3 sp_direction(vec3 vector, vec3 otherwise) {
    float square = dot(vector, vector);
    return square > 1e-36 ? vector * inversesqrt(square) : otherwise;
}

// The columns are the tangent, bitangent and normal of the front side.
mat3 sp_tangent_frame(vec3 position, vec3 to_eye) {
    vec3 across = dFdx(position);
    vec3 down = dFdy(position);
    float side = gl_FrontFacing ? 1.0 : -1.0;
#if SP_NORMALS
    vec3 normal = sp_direction(inputs.normal, to_eye * side);
#else
    vec3 normal = sp_direction(cross(down, across), to_eye) * side;
#endif
#if SP_TANGENTS
    vec3 tangent = sp_direction(inputs.tangent.xyz - normal * dot(normal, inputs.tangent.xyz), vec3(0.0));
    return mat3(tangent, cross(normal, tangent) * (inputs.tangent.w < 0.0 ? -1.0 : 1.0), normal);
#else
    if (!sp_has_map(SP_NORMAL_MAP)) {
        return mat3(vec3(0.0), vec3(0.0), normal);
    }
    // The directions in which u grows and v falls.
    vec2 uv = sp_map_uv(SP_MATERIAL.maps[SP_NORMAL_MAP]);
    vec2 uv_across = dFdx(uv);
    vec2 uv_down = dFdy(uv);
    float turn = sign(uv_across.x * uv_down.y - uv_across.y * uv_down.x);
    vec3 along_u = (across * uv_down.y - down * uv_across.y) * turn;
    vec3 tangent = sp_direction(along_u - normal * dot(normal, along_u), vec3(0.0));
    return mat3(tangent, cross(normal, tangent) * turn * side, normal);
#endif
}

// Discards the fragment if its alpha puts it in another pass, or in none.
SpSurface sp_surface() {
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
    vec4 position = frame.from_clip * vec4(gl_FragCoord.xy / frame.size * 2.0 - 1.0, gl_FragCoord.z, 1.0);
    surface.position = position.xyz / position.w;
    surface.to_eye = normalize(frame.eye.xyz - surface.position * frame.eye.w);

    mat3 basis = sp_tangent_frame(surface.position, surface.to_eye);
    surface.normal = basis[2];
    if (sp_has_map(SP_NORMAL_MAP)) {
        vec3 bump = sp_sample(SP_NORMAL_MAP).xyz * 2.0 - 1.0;
        surface.normal = sp_direction(basis * vec3(bump.xy * SP_MATERIAL.normal_scale, bump.z), basis[2]);
    }
    surface.normal *= gl_FrontFacing ? 1.0 : -1.0;

    vec4 finish = sp_sample(SP_METALLIC_ROUGHNESS_MAP);
    surface.metallic = SP_MATERIAL.metallic * finish.b;
    surface.roughness = SP_MATERIAL.roughness * finish.g;
    surface.occlusion = mix(1.0, sp_sample(SP_OCCLUSION_MAP).r, SP_MATERIAL.occlusion_strength);
    surface.emissive = SP_MATERIAL.emissive * sp_sample(SP_EMISSIVE_MAP).rgb;
    surface.unlit = SP_MATERIAL.unlit != 0u;
    return surface;
}

layout(location = 0) out vec4 sp_color;
#if SP_ALPHA == SP_ALPHA_TRANSLUCENT
layout(location = 1) out vec4 sp_absorbance;
#endif

// Translucent layers are summed for composite.frag, so their order does not matter.
void sp_write(vec3 color, float alpha) {
#if SP_ALPHA == SP_ALPHA_TRANSLUCENT
    alpha = clamp(alpha, 0.0, SP_SOLID_ALPHA);
    sp_color = vec4(color * alpha, alpha);
    sp_absorbance = vec4(-log2(1.0 - alpha));
#else
    sp_color = vec4(color, 1.0);
#endif
}
