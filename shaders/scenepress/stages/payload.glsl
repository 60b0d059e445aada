// What draw.task hands to draw.mesh.
#include "common.glsl"

struct SpPayload {
    uint64_t streams;
    uint64_t instance_address;
    uint task;
    uint instance;
    uint material;
    uint clusters[SP_LANES];
};

taskPayloadSharedEXT SpPayload payload;
