// One step of simplification, for one group.
#pragma once

#include "patch.hpp"

#include <optional>

namespace lod {

struct Style {
    std::vector<Attribute> attributes;
    float normal_weight = 0.5F;
    float uv_weight = 1;
    float colour_weight = 1;
    bool keeps_area = true;
    sp::Box box; ///< of the whole mesh, which no new vertex leaves
};

/// Leaves about half of the triangles, and every locked point. None may have two corners at one point.
/// Gives an estimate of the step's error, as a length that covers the attributes too; or nothing if too few
/// can go, and the patch is then of no use.
std::optional<float> halve(Patch& patch, const Style& style);

} // namespace lod
