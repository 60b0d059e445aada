// What draw.task hands to draw.mesh.
#include "common.glsl"

struct SpPayload {
    uint64_t streams;
    uint instance;
    uint material;
    uint clusters[SP_LANES];
};

taskPayloadSharedEXT SpPayload payload;
