// Small scenes for tests of whole pipelines.
#pragma once

#include "scenepress/scene/scene.hpp"

#include <filesystem>

namespace scenepress::test {

/// A wavy grid of `side` by `side` vertices with normals and UVs, made with `built_registry().types()`.
Primitive hill(uint32_t side);

/// Writes a scene of three hills, whose meshes are "mesh0" to "mesh2".
std::filesystem::path write_hills(const std::filesystem::path& path);

} // namespace scenepress::test
