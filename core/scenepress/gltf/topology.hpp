// Bringing a plain primitive's indices into the form that scenes have.
#pragma once

#include "scenepress/scene/primitive.hpp"

namespace scenepress::gltf {

enum : uint32_t { triangle_strip = 5, triangle_fan = 6 };

/// Gives triangles of any mode a list of indices. Returns the number of corners that made no triangle.
uint64_t make_triangle_list(Primitive& primitive, uint32_t mode);

/// Keeps only the vertices that the indices name, at a cost that does not depend on the others.
void drop_unused_vertices(Primitive& primitive);

} // namespace scenepress::gltf
