// The records that shaders read, and the box that the CPU works with.
#pragma once

#include <scenepress/abi.h>
#include <scenepress/sdk/box.hpp>

#include <glm/mat4x4.hpp>

namespace scenepress::runtime {

namespace records {
using glm::mat4, glm::uvec2, glm::uvec3, glm::uvec4, glm::vec2, glm::vec3, glm::vec4;
using uint = uint32_t;
using SpParams = sp_params;
#include <scenepress/stages/records.glsl>
} // namespace records

using namespace records;

using Box = sp::BoxOf<double>;

// Shaders load these 16 bytes at a time.
static_assert(sizeof(SpStream) % 16 == 0 && sizeof(SpDraw) % 16 == 0 && sizeof(SpBucket) % 16 == 0 &&
              sizeof(SpMaterial) % 16 == 0 && sizeof(SpJob) % 16 == 0 && sizeof(SpNode) % 16 == 0 &&
              sizeof(SpGroup) % 16 == 0 && sizeof(SpLeaf) % 16 == 0);

} // namespace scenepress::runtime
