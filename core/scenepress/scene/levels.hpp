// A primitive's levels of detail, for programs. Plugins have sdk/levels.hpp.
#pragma once

#include "scenepress/scene/primitive.hpp"

#include <scenepress/types/hierarchy.hpp>

namespace scenepress {

/// An element for each of `primitive.parts()`, or none if it has no levels. `validate` checks them.
std::span<const sp::hierarchy::Part> hierarchy_of(const Primitive& primitive);

} // namespace scenepress
