// Keeps foliage from thinning out. Simplifying shrinks leaves and twigs and removes some, so those that are
// left grow to cover as much as all did. The idea is from Cook, Halstead, Planck and Ryu, "Stochastic
// Simplification of Aggregate Detail" (2007).
#pragma once

#include "patch.hpp"

namespace lod {

/// `before` are the patch's triangles before a step that had this `error`. If its thin islands have lost
/// area, their edges move out by up to about that error, in new vertices that stay in `box`. Locked points
/// stay.
void regrow(Patch& patch, std::span<const Triangle> before, float error, const sp::Box& box);

} // namespace lod
