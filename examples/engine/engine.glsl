// What the engine's mesh and vertex shaders share.
#include <scenepress/stages/frame.glsl>
#include <scenepress/stages/position.glsl>
#include <scenepress/stages/streams.glsl>

layout(set = 0, binding = 0) readonly buffer Materials {
    vec4 colors[];
};

struct Vertex {
    vec4 clip;
    vec3 normal;
};

// SP_READ_ATTRIBUTES needs the first four by these names. It runs the statements of use_attribute in engine.cpp.
Vertex read_vertex(SpStreams streams, SpCluster cluster, uint vertex, SpVertex at, SpInstance instance) {
    vec3 position = at.position;
    vec3 normal = vec3(0.0, 1.0, 0.0);
    SP_READ_ATTRIBUTES
    mat3 linear = sp_linear(instance.rows);
    vec4 clip = frame.to_clip * vec4(linear * position + sp_translation(instance.rows), 1.0);
    clip.z = clip.w - clip.z; // this engine's depth is 0 at the near plane
    return Vertex(clip, normalize(sp_cofactors(linear) * normal) * (sp_pass_has(SP_MIRRORED) ? -1.0 : 1.0));
}
