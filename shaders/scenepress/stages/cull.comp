// Decides which tasks a pass draws, and which clusters of each. A task without clusters has one bit.
#include "culling.glsl"
#include "streams.glsl"
#include "tasks.glsl"

SP_ARRAY(SpBoxes, SpBox, 16);

shared uint kept[SP_PAGE_WORDS];
shared uint kept_count;

bool is_dense(SpClipBox box, uint clusters) {
    vec2 pixels = sp_projected_reach(box).xy * frame.size;
    return sp_can_project(box) && pixels.x * pixels.y < frame.dense_area * float(clusters);
}

// A primitive may be in several buckets, which share out its instances, groups and clusters.
uint share_of_bucket(SpInstance instance, SpBox box, SpClipBox clip_box, uint flags) {
    if (!sp_is_for_bucket(instance, flags)) {
        return 0u;
    }
    // A frozen frame's tasks stay in the buckets that remember them.
    if ((flags & (SP_NO_DENSE | SP_ONLY_DENSE)) != 0u && !sp_pass_has(SP_FROZEN) &&
        is_dense(clip_box, bitCount(box.narrow | box.wide)) != ((flags & SP_ONLY_DENSE) != 0u)) {
        return 0u;
    }
    uint clusters = ((flags & SP_NO_NARROW) != 0u ? 0u : box.narrow) | ((flags & SP_NO_WIDE) != 0u ? 0u : box.wide);
    return (flags & SP_TASK_STAGE) != 0u ? clusters : 1u;
}

// Here and not in draw.task, so that the second pass launches only the few tasks that have something new.
uint without_hidden(uint clusters, SpTask task, SpDraw draw, SpInstance instance, uint flags) {
#if SP_CLUSTERED
    for (uint left = clusters; left != 0u; left &= left - 1u) {
        SpBounds bounds = sp_bounds_at(SpStreams(draw.streams), task.group * SP_LANES + findLSB(left));
        clusters ^= sp_cluster_hidden(instance, bounds, draw, flags, true) ? left & -left : 0u;
    }
#endif
    return clusters;
}

uint choose(SpTask task, SpDraw draw, uint flags) {
    SpInstance instance = sp_instance(task.instance, flags);
    SpBox box = SpBoxes(draw.boxes).at[task.group];
    SpClipBox clip_box = sp_clip_box(instance, box.center, box.extent + draw.reach);
    uint seen = share_of_bucket(instance, box, clip_box, flags);
    uint was_seen = SpWords(frame.visible).at[task.id];
    if (sp_pass_has(SP_REPLAY)) {
        return seen & was_seen;
    }
    bool second_pass = sp_pass_has(SP_TEST_DEPTH);
    if (seen != 0u && sp_can_cull(draw)) {
        seen = sp_box_hidden(clip_box, second_pass) ? 0u : seen;
        seen = second_pass ? without_hidden(seen, task, draw, instance, flags) : seen;
    }
    SpWords(frame.visible).at[task.id] = seen;
    return second_pass && (flags & SP_TRANSLUCENT_BUCKET) == 0u ? seen & ~was_seen : seen;
}

void main() {
    uint page = pass.first_task / SP_PAGE + gl_WorkGroupID.x;
    uint lane = gl_LocalInvocationIndex;
    if (lane < SP_PAGE_WORDS) {
        kept[lane] = 0u;
    }
    if (lane == 0u) {
        kept_count = 0u;
    }
    barrier();
    SpTask task;
    SpDraw draw;
    if (sp_find_task(page * SP_PAGE + lane, task, draw)) {
        uint chosen = choose(task, draw, SpBuckets(frame.buckets).at[draw.bucket].flags);
        if (chosen != 0u) {
            SpWords(frame.chosen).at[task.id] = chosen;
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
