// What must be put right while the exact normals are still at hand.
#pragma once

#include <scenepress/sdk.hpp>

#include <glm/vec3.hpp>

namespace octahedral {

/// The primitive's normals at unit length. Those without a direction take that of the triangles around them.
sp::View<glm::vec3> unit_normals(const sp::Call& call, const sp::PrimitiveView& primitive);

/// Turns into their normal's plane the tangents that lean far out of it. Made perpendicular to the quantised
/// normal instead, they would magnify its error without limit.
void straighten_tangents(const sp::Call& call, sp::Primitive& primitive, std::span<const glm::vec3> normals);

} // namespace octahedral
