// A primitive of SCENEPRESS_geometry whose parts stay in their file until they are asked for.
#pragma once

#include "scenepress/gltf/source.hpp"
#include "scenepress/scene/part_source.hpp"

namespace scenepress::gltf {

/// Whether the extension's object lists a stream of levels of detail.
bool has_hierarchy(const json::object& extension);

/// Reads and checks the side streams alone. The result needs the file's bytes, and not `source`. Its errors
/// name the part, and not the file.
PartSource open_parts(const Source& source, const json::object& extension, const TypeRegistry& types);

/// The last part that has clusters, if any has.
std::optional<Primitive> coarsest_part(const PartSource& source);

} // namespace scenepress::gltf
