// The rules for side streams and parts, which `Primitive::set`, `validate` and `decode` apply.
#pragma once

#include "scenepress/scene/primitive.hpp"

#include <scenepress/types/hierarchy.hpp>

namespace scenepress {

/// Throws unless a side stream may have this name and type, and has a buffer.
void check_side_stream(const TypeRegistry& types, const Stream& stream);

/// Throws unless each side stream has an element for each cluster or part. Reads no contents.
void check_side_counts(const Primitive& primitive);

/// The halves of `check_parts` that read no cluster.
void check_hierarchy(std::span<const sp::hierarchy::Part> parts);
void check_part_totals(std::span<const sp_part> parts, uint64_t triangles, uint64_t clusters);

/// Throws unless the parts, if any, add up to the primitive and each ends with a cluster, and their
/// hierarchy is sound. The clusters must have passed their type's validator.
void check_parts(const Primitive& primitive);

/// Gives `plain`, which has the triangles of `clustered` in an index list, its parts and their streams.
void copy_parts_without_clusters(const Primitive& clustered, Primitive& plain);

} // namespace scenepress
