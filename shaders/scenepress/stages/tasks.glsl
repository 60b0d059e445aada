// Tasks are numbered through all draws, and each bucket's start on a new page.
#include "frame.glsl"

layout(local_size_x = SP_PAGE) in;

const uint SP_PAGE_WORDS = SP_PAGE / 32u;

SP_WRITABLE(SpIndexedCommands, SpIndexedCommand, 4);

// False for the numbers that fill a bucket's last page, which are given its last draw.
bool sp_find_task(uint id, out SpTask task, out SpDraw draw) {
    SpDraws draws = SpDraws(frame.draws);
    uint low = 0u;
    for (uint high = frame.draw_count; high - low > 1u;) {
        uint middle = (low + high) / 2u;
        if (draws.at[middle].first_task <= id) {
            low = middle;
        } else {
            high = middle;
        }
    }
    draw = draws.at[low];
    uint place = id - draw.first_task;
    task = SpTask(id, low, draw.first_instance + place / draw.groups, place % draw.groups);
    return place / draw.groups < draw.instance_count;
}
