// Decides which tasks a pass draws.
#include "culling.glsl"
#include "tasks.glsl"

shared uint kept[SP_PAGE_WORDS];
shared uint kept_count;

bool keeps(SpTask task, SpDraw draw, uint flags) {
    SpInstance instance = sp_instance(task.instance, flags);
    // A mesh that may be mirrored is in two buckets, one for each winding.
    bool seen = (determinant(sp_linear(instance.rows)) < 0.0) == ((flags & SP_MIRRORED) != 0u);
    SpWords visible = SpWords(frame.visible);
    bool was_seen = visible.at[task.id] != 0u;
    if (sp_pass_has(SP_REPLAY)) {
        return seen && was_seen;
    }
    SpBox box = SpBoxes(draw.boxes).at[task.group];
    if (seen && sp_can_cull(draw)) {
        seen = !sp_box_hidden(instance, box.center, box.extent + draw.reach);
    }
    if (seen && (flags & SP_TASK_STAGE) != 0u) {
        return sp_own_clusters(box, flags) != 0u; // draw.task goes on, cluster by cluster
    }
    visible.at[task.id] = uint(seen);
    return seen && !(was_seen && sp_pass_has(SP_REPLAYED) && (flags & SP_TRANSLUCENT_BUCKET) == 0u);
}

void main() {
    uint page = gl_WorkGroupID.x;
    uint lane = gl_LocalInvocationIndex;
    if (lane < SP_PAGE_WORDS) {
        kept[lane] = 0u;
        kept_count = 0u;
    }
    barrier();
    SpTask task;
    SpDraw draw;
    if (sp_find_task(page * SP_PAGE + lane, task, draw)) {
        if (keeps(task, draw, SpBuckets(frame.buckets).at[draw.bucket].flags)) {
            atomicOr(kept[lane / 32u], 1u << (lane % 32u));
            atomicAdd(kept_count, 1u);
        }
        if (task.id == draw.first_task) {
            SpIndexedCommands(frame.commands).at[task.draw].instance_count = 0u;
        }
    }
    barrier();
    if (lane < SP_PAGE_WORDS) {
        SpWords(frame.kept).at[page * SP_PAGE_WORDS + lane] = kept[lane];
    }
    if (lane == 0u) {
        SpWords(frame.page_counts).at[page] = kept_count;
    }
}
