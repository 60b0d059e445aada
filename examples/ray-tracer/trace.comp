#version 460
// Traces a ray for each pixel and one towards the sun. Each hit is decoded from the compressed bytes.
#extension GL_EXT_buffer_reference : require
#extension GL_EXT_buffer_reference_uvec2 : require
#extension GL_EXT_ray_query : require

layout(local_size_x = 8, local_size_y = 8) in;

layout(buffer_reference, buffer_reference_align = 4) buffer Words { uint at[]; };
layout(buffer_reference, buffer_reference_align = 8) readonly buffer Addresses { uvec2 at[]; };

layout(push_constant) uniform Job {
    mat4 from_clip;
    uvec2 scene;
    Addresses primitives; // of each one's GPU data
    Words pixels;
    uvec2 size;
    float reach; // across the scene
    uint shows_normals;
};

uint sp_load(uint buffer_number, uint word) {
    return Words(primitives.at[buffer_number]).at[word];
}

// From `scenepress shaders`.
#include "decoders.glsl"

const vec3 to_sun = normalize(vec3(-0.7, 0.6, 0.4));

struct Surface {
    vec3 position;
    vec3 normal;
    vec3 facet;
    vec3 color;
};

// In the mesh's space. The acceleration structure gives only which triangle was hit, and where.
Surface decode_hit(uint primitive_number, uint id, vec2 barycentrics) {
    SpPrimitive primitive = sp_primitive(primitive_number, 0u);
    SpFoundTriangle found = sp_find_triangle(primitive, id);
    vec3 weights = vec3(1.0 - barycentrics.x - barycentrics.y, barycentrics);
    mat3 corners;
    vec3 normal = vec3(0.0);
    vec3 color = vec3(0.0);
    vec2 uv = vec2(0.0);
    for (uint i = 0u; i < 3u; ++i) {
        SpWholeVertex vertex = sp_vertex(primitive, found.cluster, found.corners[i], SP_NORMAL | SP_TEXCOORD_0 | SP_COLOR_0);
        corners[i] = vertex.position;
        normal += vertex.normal * weights[i];
        color += vertex.color.rgb * weights[i];
        uv += vertex.texcoord_0 * weights[i];
    }
    vec3 facet = cross(corners[1] - corners[0], corners[2] - corners[0]);
    // A chequer stands for a texture.
    bool is_dark = mod(floor(uv.x * 8.0) + floor(uv.y * 8.0), 2.0) == 1.0;
    return Surface(corners * weights, normal == vec3(0.0) ? facet : normal, facet,
                   color * (is_dark ? vec3(0.7, 0.4, 0.2) : vec3(0.85)));
}

bool is_in_shadow(vec3 point) {
    rayQueryEXT query;
    rayQueryInitializeEXT(query, accelerationStructureEXT(scene), gl_RayFlagsOpaqueEXT | gl_RayFlagsTerminateOnFirstHitEXT,
                          0xffu, point, 0.0, to_sun, reach);
    while (rayQueryProceedEXT(query)) {
    }
    return rayQueryGetIntersectionTypeEXT(query, true) != gl_RayQueryCommittedIntersectionNoneEXT;
}

vec4 trace(vec3 origin, vec3 direction) {
    rayQueryEXT query;
    rayQueryInitializeEXT(query, accelerationStructureEXT(scene), gl_RayFlagsOpaqueEXT | gl_RayFlagsCullBackFacingTrianglesEXT,
                          0xffu, origin, 0.0, direction, 1e30);
    while (rayQueryProceedEXT(query)) {
    }
    if (rayQueryGetIntersectionTypeEXT(query, true) == gl_RayQueryCommittedIntersectionNoneEXT) {
        return vec4(0.0);
    }
    Surface surface = decode_hit(rayQueryGetIntersectionInstanceCustomIndexEXT(query, true),
                                 rayQueryGetIntersectionPrimitiveIndexEXT(query, true),
                                 rayQueryGetIntersectionBarycentricsEXT(query, true));
    mat3 to_mesh = mat3(rayQueryGetIntersectionWorldToObjectEXT(query, true));
    float side = rayQueryGetIntersectionFrontFaceEXT(query, true) ? 1.0 : -1.0;
    vec3 normal = normalize(surface.normal * to_mesh) * side;
    if (shows_normals != 0u) {
        return vec4(normal * 0.5 + 0.5, 1.0);
    }
    vec3 point = rayQueryGetIntersectionObjectToWorldEXT(query, true) * vec4(surface.position, 1.0);
    point += normalize(surface.facet * to_mesh) * side * reach * 1e-4;
    float sun = is_in_shadow(point) ? 0.0 : max(dot(normal, to_sun), 0.0);
    return vec4(pow(surface.color * (0.12 + 0.06 * normal.y + 0.9 * sun), vec3(1.0 / 2.2)), 1.0);
}

vec3 unproject(vec2 device_coordinates, float depth) {
    vec4 point = from_clip * vec4(device_coordinates, depth, 1.0);
    return point.xyz / point.w;
}

void main() {
    uvec2 pixel = gl_GlobalInvocationID.xy;
    if (all(lessThan(pixel, size))) {
        vec2 at = (vec2(pixel) + 0.5) / vec2(size) * 2.0 - 1.0;
        vec3 origin = unproject(at, 1.0);
        pixels.at[pixel.y * size.x + pixel.x] = packUnorm4x8(trace(origin, normalize(unproject(at, 0.001) - origin)));
    }
}
