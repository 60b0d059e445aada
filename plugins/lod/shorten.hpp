#pragma once

#include "patch.hpp"

namespace lod {

/// Collapses the shortest edges, whatever seams and borders they cross, until `target` triangles are left or
/// the next is longer than `limit`. Returns the furthest that a corner has moved.
///
/// It is for where the simplifier must stop, as among small UV islands. A corner that moves keeps its own
/// attributes, in a new vertex, unless the collapsed edge had one for it. So no triangle spans two islands.
float shorten(Patch& patch, size_t target, float limit);

} // namespace lod
