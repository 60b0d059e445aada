// glTF's metallic-roughness model under one light and a sky, and the debug views.
#include "surface.glsl"

const float PI = 3.14159265;

vec3 sky(vec3 direction, float blur) {
    float height = clamp(direction.y / (0.3 + 1.4 * blur) + 0.5, 0.0, 1.0);
    return mix(vec3(0.13, 0.11, 0.10), vec3(0.48, 0.52, 0.60), height);
}

vec3 lit(SpSurface surface) {
    vec3 n = surface.normal;
    vec3 halfway = normalize(frame.light.xyz + surface.to_eye);
    float n_light = max(dot(n, frame.light.xyz), 0.0);
    float n_eye = abs(dot(n, surface.to_eye)) + 1e-4;
    float n_half = max(dot(n, halfway), 0.0);
    // A point light on a perfect mirror would be a flicker smaller than a pixel.
    float alpha = max(surface.roughness * surface.roughness, 0.04);

    vec3 diffuse = surface.base_color.rgb * (1.0 - surface.metallic);
    vec3 f0 = mix(vec3(0.04), surface.base_color.rgb, surface.metallic);
    vec3 fresnel = mix(f0, vec3(1.0), pow(clamp(1.0 - dot(halfway, surface.to_eye), 0.0, 1.0), 5.0));
    float spread = n_half * n_half * (alpha * alpha - 1.0) + 1.0;
    float distribution = alpha * alpha / (PI * spread * spread);
    float visibility = 0.5 / mix(2.0 * n_light * n_eye, n_light + n_eye, alpha);
    vec3 direct = mix(diffuse / PI, vec3(distribution * visibility), fresnel) * n_light * vec3(2.5, 2.4, 2.25);

    float grazing = pow(max(1.0 - n_eye, 0.0), 5.0) * (1.0 - surface.roughness);
    vec3 ambient = diffuse * sky(n, 1.0) +
                   mix(f0, vec3(1.0), grazing) * sky(reflect(-surface.to_eye, n), surface.roughness);
    return direct + ambient * surface.occlusion + surface.emissive;
}

// Leaves all but the highlights as they are.
vec3 tone_map(vec3 color) {
    vec3 excess = max(color - 0.6, 0.0);
    return min(color, 0.6) + 0.4 * excess / (excess + 0.4);
}

// So that a vector's components can be read from the picture's bytes.
vec3 shown_as_is(vec3 color) {
    return mix(color / 12.92, pow((color + 0.055) / 1.055, vec3(2.4)), greaterThan(color, vec3(0.04045)));
}

vec3 view(SpSurface surface) {
    float facing = 0.35 + 0.65 * abs(dot(surface.normal, surface.to_eye));
#if SP_VIEW == SP_VIEW_MESHLETS
    uint hash = (inputs.cluster + 1u) * 0x9e3779b1u;
    hash = (hash ^ hash >> 15u) * 0x85ebca6bu;
    return shown_as_is(0.2 + 0.8 * unpackUnorm4x8(hash).yzw) * facing;
#elif SP_VIEW == SP_VIEW_LEVELS
    // The finest is white. The others go around the hues from red, once in seven levels.
    vec3 hue = clamp(abs(fract(float(inputs.cluster - 1u) / 7.0 + vec3(0.0, 2.0, 1.0) / 3.0) * 6.0 - 3.0) - 1.0, 0.0, 1.0);
    return shown_as_is(inputs.cluster == 0u ? vec3(0.95) : 0.25 + 0.7 * hue) * facing;
#elif SP_VIEW == SP_VIEW_NORMALS
    return shown_as_is(surface.normal * 0.5 + 0.5);
#elif SP_VIEW == SP_VIEW_TANGENTS && SP_TANGENTS
    return shown_as_is(sp_direction(inputs.tangent.xyz, vec3(0.0)) * 0.5 + 0.5);
#elif SP_VIEW == SP_VIEW_HANDEDNESS && SP_TANGENTS
    return (inputs.tangent.w < 0.0 ? vec3(0.9, 0.25, 0.02) : vec3(0.03, 0.3, 0.9)) * facing;
#elif SP_VIEW == SP_VIEW_UV && SP_UV_SETS > 0
    vec2 cell = floor(inputs.uv[0] * 16.0);
    return shown_as_is(vec3(fract(cell / 16.0) * 0.7 + 0.3, 0.6)) * (0.35 + 0.65 * mod(cell.x + cell.y, 2.0)) * facing;
#elif SP_VIEW == SP_VIEW_SHADED && !SP_TRIANGLES && !SP_NORMALS
    return surface.base_color.rgb + surface.emissive;
#elif SP_VIEW == SP_VIEW_SHADED
    return surface.unlit ? surface.base_color.rgb : tone_map(lit(surface));
#else
    return vec3(0.2 * facing); // the primitive lacks what the view shows
#endif
}

void main() {
    SpSurface surface = sp_surface();
    sp_write(view(surface), surface.base_color.a);
}
