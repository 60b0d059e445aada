// What the passes of a frame see.
#include "common.glsl"

// Where an engine's own pipelines have Culler::frame_buffer.
#ifndef SP_FRAME_SET
#define SP_FRAME_SET 0
#endif
#ifndef SP_FRAME_BINDING
#define SP_FRAME_BINDING 0
#endif

layout(set = SP_FRAME_SET, binding = SP_FRAME_BINDING, scalar) uniform Frame {
    SpFrame frame;
};

layout(push_constant, scalar) uniform Pass {
    SpPass pass;
};

SP_ARRAY(SpDraws, SpDraw, 16);
SP_ARRAY(SpTasks, SpTask, 16);
SP_WRITABLE(SpBuckets, SpBucket, 16);

layout(buffer_reference, scalar, buffer_reference_align = 16) restrict readonly buffer SpInstanceRecord {
    SpInstance instance;
};

bool sp_pass_has(uint flag) {
    return (pass.flags & flag) != 0u;
}

// Tasks are numbered through all draws, and each bucket's start on a new page. The numbers that fill a bucket's
// last page give instances past its last draw's.
SpTask sp_task(uint id, out SpDraw draw) {
    uint index = SpWords(frame.task_draws).at[id];
    draw = SpDraws(frame.draws).at[index];
    uint place = id - draw.first_task;
    return SpTask(id, index, draw.first_instance + place / draw.groups, place % draw.groups);
}

uint64_t sp_instance_address(uint index, uint flags) {
    bool own = (flags & SP_APPLICATION_INSTANCES) != 0u;
    return uint64_t(SpInstanceRecord(own ? frame.application_instances : frame.instances) + index);
}

// An instance, with its translation relative to the frame's origin.
SpInstance sp_instance_at(uint64_t address) {
    SpInstance instance = SpInstanceRecord(address).instance;
    instance.rows[0].w -= frame.origin.x;
    instance.rows[1].w -= frame.origin.y;
    instance.rows[2].w -= frame.origin.z;
    return instance;
}

SpInstance sp_instance(uint index, uint flags) {
    return sp_instance_at(sp_instance_address(index, flags));
}

mat3 sp_linear(vec4 rows[3]) {
    return transpose(mat3(rows[0].xyz, rows[1].xyz, rows[2].xyz));
}

vec3 sp_translation(vec4 rows[3]) {
    return vec3(rows[0].w, rows[1].w, rows[2].w);
}

// The inverse transpose times the determinant.
mat3 sp_cofactors(mat3 m) {
    return mat3(cross(m[1], m[2]), cross(m[2], m[0]), cross(m[0], m[1]));
}

vec2 sp_to_pixels(vec2 device_coordinates) {
    return (device_coordinates * 0.5 + 0.5) * frame.size;
}

// The counter has 64 bits, in two words: 64-bit atomics are optional.
void sp_count_triangles(uint amount) {
    SpWords words = SpWords(frame.statistics);
    if (atomicAdd(words.at[0], amount) + amount < amount) {
        atomicAdd(words.at[1], 1u);
    }
}
