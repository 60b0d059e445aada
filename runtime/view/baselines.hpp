// The uncompressed forms that `bench` measures a scene against.
#pragma once

#include "scenepress/host/registry.hpp"
#include "scenepress/scene/scene.hpp"

namespace scenepress::view {

/// The finest level of detail, as welded float attributes and the narrowest indices, ordered for the vertex
/// cache and for fetching.
Scene as_floats(const Scene& scene, const Registry& registry);

/// The result of `as_floats` in meshlets of 64 vertices and 124 triangles.
Scene as_meshlets(const Scene& floats, const Registry& registry);

} // namespace scenepress::view
