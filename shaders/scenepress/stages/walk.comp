// One step down the trees of all instances: marks the children of each task's node that may hold part of the cut.
#include "lists.glsl"

uint mark_children(SpTask task) {
    if ((task.group & SP_LEAF) != 0u) {
        return 1u;
    }
    SpNode node = SpNodes(frame.nodes).at[task.group];
    if ((node.first & SP_LEAF) != 0u) {
        return sp_mask(node.count);
    }
    SpDraw draw = SpDraws(frame.draws).at[task.draw];
    uint flags = SpBuckets(frame.buckets).at[draw.bucket].flags;
    SpInstance instance = sp_instance(task.instance, flags);
    uint marks = 0u;
    if (sp_is_for_bucket(instance, flags)) {
        for (uint i = 0u; i < node.count; ++i) {
            SpNode child = SpNodes(frame.nodes).at[node.first + i];
            if (sp_is_too_coarse(sp_error_in_pixels(instance, child.sphere, child.error)) &&
                !sp_sphere_hidden(instance, child.sphere, draw, false)) {
                marks |= 1u << i;
            }
        }
    }
    return marks;
}

void main() {
    uint marks = 0u;
    if (SP_PLACE < SP_SOURCE.head.count) {
        SpWords(frame.marks).at[SP_PLACE] = marks = mark_children(SP_SOURCE.at[SP_PLACE]);
    }
    uint total = sp_sum_page(bitCount(marks));
    if (gl_LocalInvocationIndex == 0u) {
        SpWords(frame.list_counts).at[gl_WorkGroupID.x] = total;
    }
}
