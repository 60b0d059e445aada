// The indexed vertex pipeline.
#define SP_VERTEX_STAGE
#include "outputs.glsl"

void main() {
    uint instance = SpTasks(frame.tasks).at[gl_InstanceIndex].instance;
    SpDraw draw = SpDraws(frame.draws).at[pass.first_draw + gl_DrawID];
    SpStreams streams = SpStreams(draw.streams);
    SpCorner corner = sp_corner(streams, sp_no_cluster(streams), 0u, sp_element(gl_VertexIndex),
                                sp_instance(instance, pass.flags), draw.material, pass.flags);
    gl_Position = sp_clip_position(corner);
#if SP_POINTS
    gl_PointSize = 1.0;
#endif
    sp_write_varyings(0u, corner, instance, pass.first_draw + gl_DrawID);
}
