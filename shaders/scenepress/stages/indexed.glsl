// What a vertex shader is to draw of a bucket with SP_INDEXED. Its draws are indexed, except those of levels of
// detail: each instance of those is a leaf, whose indices are read here.
#include "levels.glsl"
#include "streams.glsl"

struct SpIndexedVertex {
    uint draw;
    uint instance;
    uint element;
    uint level; // of detail
};

SpIndexedVertex sp_indexed_vertex() {
    SpTask task = SpTasks(sp_pass_has(SP_LEVELS) ? frame.cut : frame.tasks).at[gl_InstanceIndex];
    if (!sp_pass_has(SP_LEVELS)) {
        return SpIndexedVertex(pass.first_draw + gl_DrawID, task.instance, gl_VertexIndex, 0u);
    }
    SpStreams streams = SpStreams(SpDraws(frame.draws).at[task.draw].streams);
    SpLeaf leaf = sp_leaf(task);
    // Past the leaf's triangles, all corners are its last one.
    uint corner = 3u * leaf.first + min(uint(gl_VertexIndex), 3u * leaf.count - 1u);
    uint element = sp_stream_fields(streams, SP_TOPOLOGY, corner, uvec4(streams.at[SP_TOPOLOGY].widths.x, 0u, 0u, 0u)).x;
    return SpIndexedVertex(task.draw, task.instance, element, leaf.level);
}
