// Lists the tasks that cull.comp kept, and writes the indirect commands. The list keeps their order, so
// coplanar surfaces do not flicker as they would if tasks were appended with atomics.
#include "tasks.glsl"

SP_WRITABLE(SpTaskList, SpTask, 16);

shared uint earlier_pages;

void finish_bucket(uint bucket, uint task_count) {
    SpBuckets buckets = SpBuckets(frame.buckets);
    uint share = buckets.at[bucket].tasks_per_workgroup;
    buckets.at[bucket].workgroups = sp_grid((task_count + share - 1u) / share);
    buckets.at[bucket].task_count = task_count;
}

// A draw's instance count is the place after its last task less the place of its first.
void count_instances(SpTask task, SpDraw draw, uint place, bool kept) {
    SpIndexedCommands commands = SpIndexedCommands(frame.commands);
    if (task.instance == draw.first_instance) {
        commands.at[task.draw].first_instance = place;
        atomicAdd(commands.at[task.draw].instance_count, -place);
    }
    if (task.instance == draw.first_instance + draw.instance_count - 1u) {
        atomicAdd(commands.at[task.draw].instance_count, place + uint(kept));
    }
}

void main() {
    uint page = gl_WorkGroupID.x;
    uint lane = gl_LocalInvocationIndex;
    SpTask task;
    SpDraw draw;
    bool exists = sp_find_task(page * SP_PAGE + lane, task, draw);
    SpBuckets buckets = SpBuckets(frame.buckets);
    uint first_page = buckets.at[draw.bucket].first_page;
    uint flags = buckets.at[draw.bucket].flags;

    if (lane == 0u) {
        earlier_pages = 0u;
    }
    barrier();
    uint sum = 0u;
    for (uint i = first_page + lane; i < page; i += SP_PAGE) {
        sum += SpWords(frame.page_counts).at[i];
    }
    atomicAdd(earlier_pages, sum);
    barrier();

    uint rank = earlier_pages;
    SpWords words = SpWords(frame.kept + uint64_t(page * SP_PAGE_WORDS * 4u));
    for (uint i = 0u; i < lane / 32u; ++i) {
        rank += bitCount(words.at[i]);
    }
    rank += bitCount(words.at[lane / 32u] & sp_mask(lane % 32u));
    bool kept = (words.at[lane / 32u] >> (lane % 32u) & 1u) != 0u;
    uint place = first_page * SP_PAGE + rank;

    if (kept) {
        SpTaskList(frame.tasks).at[place] = task;
        if (sp_pass_has(SP_COUNT) && (flags & SP_TASK_STAGE) == 0u) {
            sp_count_triangles(draw.triangles);
        }
    }
    if (exists && (flags & SP_INDEXED) != 0u) {
        count_instances(task, draw, place, kept);
    }
    if (lane == SP_PAGE - 1u && page + 1u == buckets.at[draw.bucket].end_page) {
        finish_bucket(draw.bucket, rank + uint(kept));
    }
}
