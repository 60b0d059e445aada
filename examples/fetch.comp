#version 460
// Fetches any one triangle of a DGF stream, with nothing of scenepress but its GLSL.
#extension GL_EXT_buffer_reference2 : require
#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require

#include "scenepress/decoder.glsl"
#include "scenepress/dgf.glsl"

layout(push_constant) uniform Request {
    SpData stream;   // the address of the primitive's `clusters`
    SpParams params; // and their parameters
    uint block;
    uint triangle;
};

layout(binding = 0) writeonly buffer Answer {
    vec3 positions[3];
};

void main() {
    SpCluster cluster = sp_dgf_cluster(stream, params, block);
    uvec3 corners = sp_dgf_triangle(cluster, params, triangle);
    for (uint i = 0u; i < 3u; ++i) {
        positions[i] = sp_dgf_vertex(cluster, params, corners[i]).position;
    }
}
