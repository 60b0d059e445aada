// How far a simplified patch is from what it was. The simplifier's own figure is a mean, and may be many
// times too small.
#pragma once

#include "patch.hpp"

namespace lod {

struct Deviation {
    /// The Hausdorff distance, from samples that are denser where it is large, with a margin for the rest.
    float distance = 0;
    /// The old triangles that are furthest from the new ones, as a distance and a number, in their order.
    std::vector<std::pair<float, uint32_t>> strays;
};

/// Between `before` and the patch's triangles, neither of which is empty. A distance under `known` is given
/// as that, and sooner.
Deviation measure_deviation(const Patch& patch, std::span<const Triangle> before, float known);

} // namespace lod
