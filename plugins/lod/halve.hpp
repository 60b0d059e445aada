// One step of simplification, for one group.
#pragma once

#include "patch.hpp"

#include <optional>

namespace lod {

struct Style {
    std::span<const Attribute> attributes;
    float normal_weight = 0.5F;
    float uv_weight = 1;
    float colour_weight = 1;
    bool keeps_area = true;
    sp::Box box; ///< of the whole mesh, which no new vertex leaves
};

/// What a step has cost, as lengths.
struct Loss {
    float distance = 0; ///< between the surfaces before and after
    float look = 0;     ///< the simplifier's estimate, which covers the attributes too
};

/// Leaves about half of the triangles, and every locked point. Gives nothing if too few can go, and the
/// patch is then of no use.
std::optional<Loss> halve(Patch& patch, const Style& style);

} // namespace lod
