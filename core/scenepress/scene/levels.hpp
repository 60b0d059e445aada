// A primitive's levels of detail, for programs. Plugins have sdk/levels.hpp.
#pragma once

#include "scenepress/scene/primitive.hpp"

#include <scenepress/types/hierarchy.hpp>

namespace scenepress {

/// An element for each of `primitive.parts()`, or none if it has no levels. `validate` checks them.
std::span<const sp::hierarchy::Part> hierarchy_of(const Primitive& primitive);

/// All of its triangles, or those of the finest level if it has levels.
uint64_t finest_triangle_count(const Primitive& primitive);

/// An index list of the finest level's triangles, over all vertices, in place of the parts and any clusters.
/// The primitive must have levels.
Primitive finest_level(const Primitive& primitive);

} // namespace scenepress
