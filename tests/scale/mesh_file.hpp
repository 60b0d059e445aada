#pragma once

#include "scene_file.hpp"

namespace scale {

/// Writes the positions and triangles of all tiles as one mesh: text for .obj, binary for .ply and .stl.
void write_mesh(const std::filesystem::path& path, const Recipe& recipe);

} // namespace scale
