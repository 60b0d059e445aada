// Lets the SP_LANES invocations of a workgroup act as one subgroup, whatever the device's subgroup size.
// All must call these functions together.
#extension GL_KHR_shader_subgroup_ballot : require
#extension GL_KHR_shader_subgroup_shuffle : require

#include "common.glsl"

#define SP_COOPERATIVE

layout(local_size_x = SP_LANES) in;

shared uint sp_exchange[SP_LANES];
shared uint sp_votes;

bool sp_is_one_subgroup() {
    return gl_SubgroupSize == SP_LANES && gl_NumSubgroups == 1u;
}

uint sp_lane() {
    return sp_is_one_subgroup() ? gl_SubgroupInvocationID : gl_LocalInvocationIndex;
}

// The bits of the lanes before this one.
uint sp_earlier_lanes() {
    return (1u << sp_lane()) - 1u;
}

uint sp_ballot(bool vote) {
    if (sp_is_one_subgroup()) {
        return subgroupBallot(vote).x;
    }
    if (sp_lane() == 0u) {
        sp_votes = 0u;
    }
    barrier();
    if (vote) {
        atomicOr(sp_votes, 1u << sp_lane());
    }
    barrier();
    uint votes = sp_votes;
    barrier();
    return votes;
}

uint sp_shuffle(uint value, uint lane) {
    if (sp_is_one_subgroup()) {
        return subgroupShuffle(value, lane);
    }
    sp_exchange[sp_lane()] = value;
    barrier();
    uint result = sp_exchange[lane];
    barrier();
    return result;
}
