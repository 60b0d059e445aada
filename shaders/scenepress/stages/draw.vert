// The vertex pipeline. Its draws are indexed, except those of levels of detail: each instance of those is a leaf,
// whose indices the shader reads.
#define SP_VERTEX_STAGE
#include "levels.glsl"
#include "outputs.glsl"

void main() {
    SpTask task = SpTasks(sp_pass_has(SP_LEVELS) ? frame.cut : frame.tasks).at[gl_InstanceIndex];
    uint index = sp_pass_has(SP_LEVELS) ? task.draw : pass.first_draw + gl_DrawID;
    SpDraw draw = SpDraws(frame.draws).at[index];
    SpStreams streams = SpStreams(draw.streams);
    uint element = gl_VertexIndex;
    if (sp_pass_has(SP_LEVELS)) {
        SpLeaf leaf = sp_leaf(task);
        // Past the leaf's triangles, all corners are its last one.
        uint corner = 3u * leaf.first + min(element, 3u * leaf.count - 1u);
        element = sp_stream_fields(streams, SP_TOPOLOGY, corner, uvec4(streams.at[SP_TOPOLOGY].widths.x, 0u, 0u, 0u)).x;
        sp_level = leaf.level;
    }
    SpCorner corner = sp_corner(streams, sp_no_cluster(streams), 0u, sp_element(element),
                                sp_instance(task.instance, pass.flags), draw.material, pass.flags);
    gl_Position = sp_clip_position(corner);
#if SP_POINTS
    gl_PointSize = 1.0;
#endif
    sp_write_varyings(0u, corner, task.instance, index);
}
