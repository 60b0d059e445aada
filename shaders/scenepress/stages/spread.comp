// Writes the list `pass.target` from the marks of the source's tasks: a task for each marked child after walk.comp,
// or with SP_CHOSEN each leaf that has marks. Lists keep their order, so each bucket's tasks stay together, and
// coplanar surfaces do not flicker.
#include "lists.glsl"

const uint ROW = 16u;

shared uint amounts[SP_PAGE];
shared uint row_sums[SP_PAGE / ROW];

uint sum_before(uint amount) {
    uint lane = gl_LocalInvocationIndex;
    amounts[lane] = amount;
    uint share = 0u;
    for (uint page = lane; page < gl_WorkGroupID.x; page += SP_PAGE) {
        share += SpWords(frame.list_counts).at[page];
    }
    uint sum = sp_sum_page(share);
    uint in_row = 0u;
    for (uint i = lane / ROW * ROW; i < lane; ++i) {
        in_row += amounts[i];
    }
    if (lane % ROW == ROW - 1u) {
        row_sums[lane / ROW] = in_row + amount;
    }
    barrier();
    for (uint i = 0u; i < lane / ROW; ++i) {
        sum += row_sums[i];
    }
    return sum + in_row;
}

void write_tasks(SpTaskList target, uint place, uint marks) {
    SpTask task = SP_SOURCE.at[SP_PLACE];
    uint first = task.group;
    if (pass.flags == SP_CHOSEN) {
        task.id = marks;
        marks = 1u;
    } else if ((first & SP_LEAF) == 0u) {
        first = SpNodes(frame.nodes).at[first].first;
    }
    for (; marks != 0u && place < frame.list_capacity; marks &= marks - 1u) {
        task.group = first + findLSB(marks);
        target.at[place++] = task;
    }
}

void main() {
    SpTaskList target = SpTaskList(frame.lists[pass.target]);
    uint marks = SP_PLACE < SP_SOURCE.head.count ? SpWords(frame.marks).at[SP_PLACE] : 0u;
    uint amount = pass.flags == SP_CHOSEN ? min(marks, 1u) : bitCount(marks);
    uint place = sum_before(amount);
    if (marks != 0u) {
        write_tasks(target, place, marks);
    }
    if (SP_PLACE == gl_NumWorkGroups.x * SP_PAGE - 1u) {
        uint count = min(place + amount, frame.list_capacity);
        target.head = SpList(uvec3(max((count + SP_PAGE - 1u) / SP_PAGE, 1u), 1u, 1u), count);
        if (count < place + amount) {
            atomicOr(SpWords(frame.overflow).at[0], 1u);
        }
    }
}
