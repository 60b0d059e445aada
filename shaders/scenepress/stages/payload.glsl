// What draw.task hands to draw.mesh.
#include "common.glsl"

taskPayloadSharedEXT SpPayload payload;
