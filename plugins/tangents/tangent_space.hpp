#pragma once

#include "../common/fans.hpp"

#include <glm/vec2.hpp>
#include <glm/vec3.hpp>
#include <glm/vec4.hpp>

namespace tangents {

struct Mesh {
    sp::View<uint32_t> indices;
    sp::View<glm::vec3> positions;
    sp::View<glm::vec3> normals;
    sp::View<glm::vec2> uvs;
};

struct TangentSpace {
    common::CornerLists fans;
    sp::Array<glm::vec4> tangents; ///< for each fan, with glTF's handedness
};

TangentSpace tangent_space(const Mesh& mesh);

} // namespace tangents
