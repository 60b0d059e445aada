// What the passes over pages of tasks share.
#include "frame.glsl"

layout(local_size_x = SP_PAGE) in;

const uint SP_PAGE_WORDS = SP_PAGE / 32u;

SP_WRITABLE(SpIndexedCommands, SpIndexedCommand, 4);

// False for the numbers that fill a bucket's last page.
bool sp_find_task(uint id, out SpTask task, out SpDraw draw) {
    task = sp_task(id, draw);
    return task.instance - draw.first_instance < draw.instance_count;
}
