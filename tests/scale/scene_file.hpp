#pragma once

#include "shapes.hpp"

#include <filesystem>

namespace scale {

enum class Layout {
    one,       ///< a square of tiles as one primitive
    many,      ///< the same with a mesh for each tile
    instances, ///< one tile, placed by a root node for each copy
    chain      ///< the same, but each node is the child of the one before
};

struct Recipe {
    Shape shape;
    size_t tiles;
    Layout layout;

    Tile tile(size_t number) const;
    size_t triangles() const { return tiles * tile(0).triangle_count(); }
};

/// Writes a .gltf file and a .bin file of the same stem, with only one tile in memory at a time. Mountains
/// get a material, and a camera that flies over them. Returns the bytes of geometry.
uint64_t write_scene(const std::filesystem::path& path, const Recipe& recipe);

} // namespace scale
