#pragma once

#include "scenepress/gltf/read_geometry.hpp"

namespace scenepress::gltf {

/// Puts back into `root` the accessors and views that more than geometry needs, gives each image a view, and
/// returns the views' bytes. Whatever an unknown extension or extras could refer to keeps its index.
std::vector<Buffer> keep_other_data(json::value& root, const Source& source, const GeometryReader& geometry,
                                    InputFiles& files, const NoteSink& note);

} // namespace scenepress::gltf
