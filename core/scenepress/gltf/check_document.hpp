#pragma once

#include "scenepress/gltf/json.hpp"

namespace scenepress::gltf {

/// Throws unless this is glTF 2 whose lists are arrays of objects, and whose known indices are in range.
/// Indices written like 1.0 become integers.
void check_document(json::value& root);

} // namespace scenepress::gltf
