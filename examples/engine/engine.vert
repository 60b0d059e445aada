// For primitives without clusters, and for devices without mesh shaders.
#define SP_VERTEX_STAGE
#include <scenepress/stages/indexed.glsl>

#include "engine.glsl"

layout(location = 0) out vec3 normal;
layout(location = 1) out vec3 albedo;

void main() {
    SpIndexedVertex which = sp_indexed_vertex();
    SpDraw draw = SpDraws(frame.draws).at[which.draw];
    SpStreams streams = SpStreams(draw.streams);
    Vertex vertex = read_vertex(streams, sp_no_cluster(streams), 0u, sp_element(which.element),
                                sp_instance(which.instance, pass.flags));
    gl_Position = vertex.clip;
    normal = vertex.normal;
    albedo = colors[draw.material].rgb;
}
