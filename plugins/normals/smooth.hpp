#pragma once

#include "../common/fans.hpp"

#include <glm/vec3.hpp>

namespace normals {

/// Fans end at edges whose faces meet at more than `crease_degrees`.
common::CornerLists smooth_fans(const sp::View<glm::vec3>& positions, std::span<const uint32_t> indices,
                                double crease_degrees);

/// For each fan, the mean of its faces' normals, weighted by their angles at the point.
sp::Array<glm::vec3> fan_normals(const common::CornerLists& fans, std::span<const glm::vec3> positions,
                                 std::span<const uint32_t> indices);

} // namespace normals
