// Choosing grids.
#pragma once

#include "../common/box.hpp"
#include "../common/grid.hpp"

#include <scenepress/sdk/levels.hpp>

namespace precision {

using namespace common::lanes;
using common::Box;
using common::Exponent;
using common::FinerPoint;
using common::Mesh;
using common::nearest_step;
using common::power_of_two;
using common::repeats_a_vertex;

/// A primitive's positions and triangles, whatever their encoding. Of levels of detail, only the finest.
struct MeshData {
    explicit MeshData(const sp::PrimitiveView& primitive)
        : positions(primitive.read<glm::vec3>("POSITION")),
          triangles(sp::finest_indices(primitive).buffer()) {}

    Mesh mesh() const { return {positions, triangles}; }

    sp::View<glm::vec3> positions;
    sp::View<glm::uvec3> triangles;
};

/// The box of the triangles that repeat no vertex.
Box used_box(const Mesh& mesh);

/// Keeps every float as it is.
inline constexpr Exponent lossless_exponent = -149;

inline constexpr int default_bits = 16;

/// The finest grid on which `length` spans at most 2^(bits - 1) - 1 steps.
Exponent exponent_for_bits(double length, int bits);

/// The coarsest grid whose step is at most `step`.
Exponent exponent_for_step(double step);

/// The coarsest grid that `position` lies on.
Exponent exact_exponent(glm::vec3 position);

/// The nearest grid point, which floats hold exactly.
inline glm::dvec3 rounded(glm::vec3 position, int exponent) {
    return glm::dvec3(nearest_step(position.x, exponent), nearest_step(position.y, exponent),
                      nearest_step(position.z, exponent)) *
           power_of_two(exponent);
}

} // namespace precision
