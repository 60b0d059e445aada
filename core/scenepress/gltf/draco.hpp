#pragma once

#include "scenepress/gltf/source.hpp"

namespace scenepress::gltf {

/// Sets the attributes and indices that a KHR_draco_mesh_compression object holds. `attributes` is the
/// primitive's own, whose accessors give the formats.
void read_draco(const Source& source, const json::object& extension, const json::object& attributes,
                Primitive& primitive);

} // namespace scenepress::gltf
