// Reads a scene's primitives as shapes and bodies.
#pragma once

#include "arrangements.hpp"

#include <scenepress/sdk/precision.hpp>

namespace precision {

inline constexpr uint32_t no_shape = UINT32_MAX;

struct Survey {
    std::vector<uint32_t> shape_numbers; ///< by primitive; `no_shape` for one without triangles
    std::vector<uint32_t> primitives;    ///< the first of each shape
    std::vector<Outline>
        outlines; ///< without exponents. One whose triangles all repeat a vertex has no box or body.
    std::vector<Body> bodies;
};

/// Primitives are one shape if they have the same positions, triangles and `kind`.
Survey survey(const sp::SceneView& scene, std::span<const sp_placement> placements,
              const std::function<uint64_t(size_t primitive)>& kind);

/// Gives each shape the coarsest grid that keeps the bounds in all of its places.
void choose_exponents(std::span<const sp_placement> placements, const sp::PlanOptions& options,
                      Survey& found);

/// Calls `visit(shape)` on the host's threads, for the largest first.
void for_each_shape(const Survey& survey, const std::function<void(size_t)>& visit);

/// The grid on which `bits` span a mesh that `matrix` places. A mesh that is stretched across its longest
/// side needs a finer one than its own box calls for, and gets that of the same mesh with the stretch baked
/// in.
Exponent placed_exponent(const Box& box, const glm::dmat3& matrix, int bits);

} // namespace precision
