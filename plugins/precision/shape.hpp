// A mesh, made ready for finding where it touches itself and others.
#pragma once

#include "box_tree.hpp"
#include "islands.hpp"

namespace precision {

/// What is known of a shape before its triangles are looked at.
struct Outline {
    Box box;
    size_t triangle_count = 0;
    double stretch = 0; ///< the most by which a placement multiplies a length
    Exponent exponent = 0;
    /// Its positions stay as they are. `exponent` is then that of a grid that it has had, or may get.
    bool is_fixed = false;
    bool is_two_sided = false;
};

/// Holds only the triangles that may be near another surface, in spatial order.
struct Shape : Outline {
    sp::Array<glm::uvec3> triangles;
    sp::Array<Point> points;
    sp::Array<uint32_t> vertices;      ///< for each point, a vertex of the mesh that a triangle has there
    sp::Array<Exponent> exponents;     ///< each point's, before any contact refines it
    std::vector<uint32_t> leaf_starts; ///< with one more for the end
    BoxTree tree;                      ///< of the triangles, each grown by its reach
    /// Whether each leaf has a point of an open edge. Empty if none has, or unless only seams are sought.
    std::vector<uint8_t> is_leaf_open;

    std::vector<FinerPoint> details; ///< of the whole mesh

    std::span<const glm::uvec3> leaf(size_t index) const {
        return triangles.subspan(leaf_starts[index], leaf_starts[index + 1] - leaf_starts[index]);
    }

    /// The step of the coarsest grid at a triangle's corners.
    double step(const glm::uvec3& triangle) const {
        return power_of_two(
            !details.empty() ? std::max({exponents[triangle.x], exponents[triangle.y], exponents[triangle.z]})
                             : exponent);
    }

    /// How far to look from a triangle, up to half its size. One that is smaller than a step is not worth
    /// more, and would find all its neighbors.
    float reach_in_steps() const { return is_fixed ? 0.125F : 1; }
};

/// `neighbors` hold all other shapes that are near, in the mesh's coordinates. `exponents` are by point.
void add_triangles(Shape& shape, const Mesh& mesh, const Islands& islands,
                   std::span<const Exponent> exponents, std::span<const Box> neighbors);

} // namespace precision
