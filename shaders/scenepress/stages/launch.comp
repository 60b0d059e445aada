// Finds each bucket's run in the list of chosen leaves, and writes its indirect command. `pass.level` counts the
// buckets.
#include "lists.glsl"

uint first_task_of(uint bucket) {
    uint low = 0u;
    for (uint high = SP_SOURCE.head.count; low < high;) {
        uint middle = (low + high) / 2u;
        if (SpDraws(frame.draws).at[SP_SOURCE.at[middle].draw].bucket < bucket) {
            low = middle + 1u;
        } else {
            high = middle;
        }
    }
    return low;
}

void main() {
    SpBuckets buckets = SpBuckets(frame.buckets);
    uint bucket = SP_PLACE;
    if (bucket >= pass.level || (buckets.at[bucket].flags & SP_LEVELS) == 0u) {
        return;
    }
    uint first = first_task_of(bucket);
    uint count = first_task_of(bucket + 1u) - first;
    if (count > SP_MAX_BUCKET_TASKS) {
        count = SP_MAX_BUCKET_TASKS;
        atomicOr(SpWords(frame.overflow).at[0], 1u);
    }
    bool is_indexed = (buckets.at[bucket].flags & SP_INDEXED) != 0u;
    buckets.at[bucket].workgroups = is_indexed ? uvec3(3u * SP_LEAF_TRIANGLES, count, 0u) : sp_grid(count);
    buckets.at[bucket].task_count = is_indexed ? first : count;
    buckets.at[bucket].first_leaf = first;
}
