// Builds the levels of one mesh: group pieces, lock the groups' rims, halve each, cut the results into new
// pieces, and so on up to the roots. types/hierarchy.hpp describes the result.
#pragma once

#include "halve.hpp"

#include <scenepress/types/hierarchy.hpp>

namespace lod {

struct Options {
    Style style;
    size_t group_triangles = 4096;
    size_t root_triangles = 128;            ///< no level is made of this many or fewer
    std::function<void()> check_in = [] {}; ///< is called now and then, and may throw to end the work
};

struct Levels {
    common::Triangles triangles; ///< part by part. The finest level has all of the mesh's, in another order.
    std::vector<sp_part> sizes;
    std::vector<sp::hierarchy::Part> parts;
    std::vector<Vertex> added; ///< the vertices after the mesh's own
};

/// Gives nothing if no triangle can go. Vertices at any of the `pinned` positions are in every level. The
/// result is the same on any threads.
std::optional<Levels> build_levels(std::span<const glm::vec3> positions, std::span<const Triangle> triangles,
                                   std::span<const glm::vec3> pinned, Options options);

} // namespace lod
