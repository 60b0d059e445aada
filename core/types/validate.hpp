#pragma once

#include "geometry.hpp"

#include <scenepress/types/hierarchy.hpp>

namespace sp::types {

/// Throws unless the streams make one of the forms in docs/gltf.md, with equal counts. Reads no contents.
void validate_form(const Geometry& geometry);

/// Also checks the contents: indices in range, finite positions, the parts, and every cluster and packed
/// record. After it, no CPU or GPU decoder can leave the streams' bytes.
void validate(const Geometry& geometry);

/// Throws unless each index names one of the vertices.
void validate_indices(const Geometry& geometry, const StreamView& indices, uint64_t vertex_count);

/// Throws unless the parts add up to so many triangles and clusters.
void validate_part_totals(std::span<const sp_part> parts, uint64_t triangles, uint64_t clusters);

void validate_hierarchy(std::span<const hierarchy::Part> parts);

/// The clusters and triangles before each part, and then those of all. Empty if there are no parts.
Vector<Counts> part_starts(const Geometry& geometry);

} // namespace sp::types
