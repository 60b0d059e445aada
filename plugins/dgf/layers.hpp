// Keeps decals visible. Artists lift road markings and posters a hair above their surface, and rounding both
// to one plane would make them flicker or vanish. Only planes at right angles to an axis are looked for.
#pragma once

#include "grid.hpp"

#include <tuple>
#include <vector>

namespace sp::dgf {

/// A primitive's triangles that lie in one plane and face one way.
struct Layer {
    uint32_t space = 0;
    int axis = 0;
    bool faces_up = false;
    Box box;
    double area = 0;
    size_t primitive = 0;
    int exponent = 0; ///< of the grid that its vertices are rounded to

    float height() const { return box.min[axis]; }
    auto side() const { return std::tuple(space, axis, faces_up); }
    auto plane() const { return std::tuple(space, axis, faces_up, height()); }
};

/// Those that are large enough to see beside the mesh's `box`. Their space, primitive and exponent are not
/// set.
std::vector<Layer> find_layers(const Mesh& mesh, const Box& box);

/// Returns the layers that rounding might merge with one that they overlap, each with an exponent that is
/// fine enough to keep it apart.
std::vector<Layer> separate_layers(std::span<const Layer> layers);

} // namespace sp::dgf
