// What the passes of a frame see.
#include "common.glsl"

layout(set = 0, binding = 0, scalar) uniform Frame {
    SpFrame frame;
};

layout(push_constant, scalar) uniform Pass {
    SpPass pass;
};

SP_ARRAY(SpDraws, SpDraw, 16);
SP_ARRAY(SpTasks, SpTask, 16);
SP_ARRAY(SpInstances, SpInstance, 16);
SP_WRITABLE(SpBuckets, SpBucket, 16);

bool sp_pass_has(uint flag) {
    return (pass.flags & flag) != 0u;
}

// An instance, with its translation relative to the frame's origin.
SpInstance sp_instance(uint index, uint flags) {
    bool own = (flags & SP_APPLICATION_INSTANCES) != 0u;
    SpInstance instance = SpInstances(own ? frame.application_instances : frame.instances).at[index];
    instance.rows[0].w -= frame.origin.x;
    instance.rows[1].w -= frame.origin.y;
    instance.rows[2].w -= frame.origin.z;
    return instance;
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

// The counters have 64 bits, in two words: 64-bit atomics are optional.
void sp_count(uint counter, uint amount) {
    SpWords words = SpWords(frame.statistics);
    if (atomicAdd(words.at[2u * counter], amount) + amount < amount) {
        atomicAdd(words.at[2u * counter + 1u], 1u);
    }
}

void sp_count_triangles(uint kept, uint rasterized) {
    if (sp_pass_has(SP_COUNT)) {
        sp_count(0u, kept);
        sp_count(1u, rasterized);
    }
}
