// The vertex pipeline.
#define SP_VERTEX_STAGE
#include "indexed.glsl"
#include "outputs.glsl"

void main() {
    SpIndexedVertex vertex = sp_indexed_vertex();
    SpDraw draw = SpDraws(frame.draws).at[vertex.draw];
    SpStreams streams = SpStreams(draw.streams);
    sp_level = vertex.level;
    SpCorner corner = sp_corner(streams, sp_no_cluster(streams), 0u, sp_element(vertex.element),
                                sp_instance(vertex.instance, pass.flags), draw.material, pass.flags);
    gl_Position = sp_clip_position(corner);
#if SP_POINTS
    gl_PointSize = 1.0;
#endif
    sp_write_varyings(0u, corner, vertex.instance, vertex.draw);
}
