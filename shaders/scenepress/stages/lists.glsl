// What the passes over lists of tasks share. A list is an SpList and then its tasks. Each pass has an invocation for
// each task of the list `pass.source`, in pages of SP_PAGE.
#include "culling.glsl"
#include "levels.glsl"

layout(local_size_x = SP_PAGE) in;

layout(buffer_reference, scalar, buffer_reference_align = 16) buffer SpTaskList {
    SpList head;
    SpTask at[];
};

#define SP_SOURCE SpTaskList(frame.lists[pass.source])
#define SP_PLACE gl_GlobalInvocationID.x

shared uint sp_page_total;

// The sum over the workgroup. Call it once.
uint sp_sum_page(uint amount) {
    if (gl_LocalInvocationIndex == 0u) {
        sp_page_total = 0u;
    }
    barrier();
    if (amount != 0u) {
        atomicAdd(sp_page_total, amount);
    }
    barrier();
    return sp_page_total;
}

bool sp_sphere_hidden(SpInstance instance, vec4 sphere, SpDraw draw, bool test_depth) {
    return sp_can_cull(draw) && sp_box_hidden(sp_clip_box(instance, sphere.xyz, vec3(sphere.w + draw.reach)), test_depth);
}
