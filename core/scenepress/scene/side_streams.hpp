// Two of the checks of `validate`, for a reader that has a primitive's parts before its clusters.
#pragma once

#include <scenepress/abi.h>
#include <scenepress/types/hierarchy.hpp>

namespace scenepress {

/// Throws unless the parts add up to so many triangles and clusters.
void check_part_totals(std::span<const sp_part> parts, uint64_t triangles, uint64_t clusters);

/// Throws unless the hierarchy is sound.
void check_hierarchy(std::span<const sp::hierarchy::Part> hierarchy);

} // namespace scenepress
