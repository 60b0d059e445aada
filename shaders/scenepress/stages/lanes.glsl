// Lets the SP_LANES invocations of a workgroup act as one subgroup, whatever the device's subgroup size.
// All must call sp_ballot and sp_shuffle together. Where a subgroup holds the whole workgroup, each is one subgroup
// operation. Otherwise the subgroups then exchange their results, with one barrier.
#extension GL_KHR_shader_subgroup_ballot : require
#extension GL_KHR_shader_subgroup_shuffle : require

#include "common.glsl"

#define SP_COOPERATIVE

layout(local_size_x = SP_LANES) in;

// The size of the workgroup's subgroups if the pipeline makes sure that all are full, and otherwise 0.
layout(constant_id = 0) const uint SP_SUBGROUP = 0u;

// Vulkan does not say where a workgroup lies in wider subgroups, so the shader looks.
bool sp_starts_subgroup = SP_SUBGROUP == 0u && bitCount(subgroupBallot(true).x << (32u - SP_LANES)) == SP_LANES;

// Its two halves are used in turn, so that a lane may write the next value while others still read the last.
shared uint sp_exchange[SP_SUBGROUP == SP_LANES ? 1u : 2u * SP_LANES];
uint sp_exchange_start = 0u;

bool sp_is_one_subgroup() {
    return SP_SUBGROUP == SP_LANES || (SP_SUBGROUP == 0u && sp_starts_subgroup);
}

uint sp_lane() {
    if (sp_is_one_subgroup()) {
        return gl_SubgroupInvocationID;
    }
    return SP_SUBGROUP == 0u ? gl_LocalInvocationIndex : gl_SubgroupID * SP_SUBGROUP + gl_SubgroupInvocationID;
}

// The bits of the lanes before this one.
uint sp_earlier_lanes() {
    return (1u << sp_lane()) - 1u;
}

// Until the next call but one, lane i's value is sp_exchange[sp_exchange_start + i].
void sp_publish(uint value) {
    sp_exchange_start ^= SP_LANES;
    sp_exchange[sp_exchange_start + sp_lane()] = value;
    barrier();
}

uint sp_ballot(bool vote) {
    uint votes = subgroupBallot(vote).x;
    if (sp_is_one_subgroup()) {
        return votes;
    }
    sp_publish(SP_SUBGROUP == 0u ? uint(vote) : votes);
    votes = 0u;
    [[unroll]] for (uint first = 0u; first < SP_LANES; first += max(SP_SUBGROUP, 1u)) {
        votes |= sp_exchange[sp_exchange_start + first] << first;
    }
    return votes;
}

uint sp_shuffle(uint value, uint lane) {
    uint size = max(SP_SUBGROUP, 1u);
    uint near = subgroupShuffle(value, sp_is_one_subgroup() ? lane : lane % size);
    if (sp_is_one_subgroup()) {
        return near;
    }
    sp_publish(value);
    return SP_SUBGROUP != 0u && lane / size == gl_SubgroupID ? near : sp_exchange[sp_exchange_start + lane];
}
