// Marks the clusters that a pass draws of each leaf that the walk found. A leaf without clusters has one bit. It
// runs once for each cluster type, whose number is `pass.level`.
#include "lists.glsl"
#include "streams.glsl"

// A cut has too many possible leaves for each to remember what was visible, so they share a table. Two leaves in
// one place cost time, never a pixel.
uint place_in_history(SpTask task) {
    uint hash = (task.instance * 0x9e3779b1u ^ task.group) * 0x85ebca6bu + task.draw;
    hash = (hash ^ hash >> 15u) * 0xc2b2ae35u;
    return (hash ^ hash >> 16u) & frame.history_mask;
}

bool is_open(SpInstance instance, SpGroup group) {
    return group.resident != 0u && sp_is_too_coarse(sp_error_in_pixels(instance, group.reach, group.error));
}

// Tells the streamer how much a group would be missed, whether or not it or its parents are in memory.
void ask_for(uint index, SpInstance instance) {
    SpGroup group = SpGroups(frame.groups).at[index];
    float pixels = sp_error_in_pixels(instance, group.reach, group.error);
    if (sp_is_too_coarse(pixels) && group.error < SP_UNBOUNDED) {
        atomicMax(SpWords(frame.wants).at[index], floatBitsToUint(pixels));
    }
}

uint clusters_in_cut(SpLeaf leaf, SpInstance instance) {
    SpGroups groups = SpGroups(frame.groups);
    bool is_finest = leaf.children == SP_NONE;
    bool is_in_cut = is_open(instance, groups.at[leaf.group]) &&
                     (is_finest || !is_open(instance, groups.at[is_finest ? leaf.group : leaf.children]));
    return is_in_cut ? sp_mask(SP_CLUSTERED != 0 ? leaf.count : min(leaf.count, 1u)) : 0u;
}

uint without_hidden(uint clusters, SpLeaf leaf, SpDraw draw, SpInstance instance, uint flags) {
#if SP_CLUSTERED
    if (clusters != 0u && sp_can_cull(draw)) {
        for (uint left = clusters; left != 0u; left &= left - 1u) {
            SpBounds bounds = sp_bounds_at(SpStreams(leaf.streams), leaf.first + findLSB(left));
            clusters ^= sp_cluster_hidden(instance, bounds, draw, flags, sp_pass_has(SP_TEST_DEPTH)) ? left & -left : 0u;
        }
    }
#endif
    return clusters;
}

// `seen` keeps what the first pass drew for the second, and then what was visible for a frozen frame.
uint choose(SpTask task, SpLeaf leaf, SpDraw draw, uint flags) {
    SpWords seen = SpWords(frame.seen);
    if (sp_pass_has(SP_FROZEN)) {
        return SpGroups(frame.groups).at[leaf.group].resident != 0u ? seen.at[SP_PLACE] : 0u;
    }
    SpInstance instance = sp_instance(task.instance, flags);
    uint clusters = clusters_in_cut(leaf, instance);
    if (sp_pass_has(SP_REPLAY)) {
        clusters &= (flags & SP_TRANSLUCENT_BUCKET) != 0u ? 0u : SpWords(frame.history).at[place_in_history(task)];
        return seen.at[SP_PLACE] = clusters;
    }
    bool is_hidden = leaf.count == 0u || sp_sphere_hidden(instance, leaf.bounds, draw, sp_pass_has(SP_TEST_DEPTH));
    // A leaf that could be seen needs its own group in order to be drawn, and its children's in order not to be.
    if (!is_hidden && frame.wants != 0u) {
        ask_for(leaf.group, instance);
        ask_for(leaf.children == SP_NONE ? leaf.group : leaf.children, instance);
    }
    clusters = without_hidden(is_hidden ? 0u : clusters, leaf, draw, instance, flags);
    if (clusters != 0u) {
        atomicOr(SpWords(frame.history).at[place_in_history(task)], clusters);
    }
    uint drawn = sp_pass_has(SP_TEST_DEPTH) ? seen.at[SP_PLACE] : 0u;
    seen.at[SP_PLACE] = clusters;
    return clusters & ~drawn;
}

void main() {
    uint chosen = 0u;
    if (SP_PLACE < SP_SOURCE.head.count) {
        SpTask task = SP_SOURCE.at[SP_PLACE];
        SpDraw draw = SpDraws(frame.draws).at[task.draw];
        SpBuckets buckets = SpBuckets(frame.buckets);
        if (buckets.at[draw.bucket].cluster_type == pass.level) {
            SpLeaf leaf = sp_leaf(task);
            SpWords(frame.marks).at[SP_PLACE] = chosen = choose(task, leaf, draw, buckets.at[draw.bucket].flags);
            if (SP_CLUSTERED == 0 && chosen != 0u && sp_pass_has(SP_COUNT)) {
                sp_count_triangles(leaf.count);
            }
        }
    }
    uint total = sp_sum_page(uint(chosen != 0u));
    if (gl_LocalInvocationIndex == 0u) {
        SpWords counts = SpWords(frame.list_counts);
        counts.at[gl_WorkGroupID.x] = total + (pass.level > 0u ? counts.at[gl_WorkGroupID.x] : 0u);
    }
}
