// A part of a mesh that one thread packs, small enough for its cache.
#pragma once

#include "../common/grid.hpp"

#include <array>
#include <vector>

namespace sp::clusters {

using namespace common::lanes;
using common::Exponent;
using common::Mesh;
using common::power_of_two;

/// Where a mesh's vertices go.
struct Rounding {
    int exponent = 0; ///< of the mesh's grid
    /// A point of that grid, where vertices are too far from zero for DGF's 24-bit anchors. Decoding adds it
    /// back exactly.
    glm::vec3 origin{0};
    std::span<const Exponent> exponents; ///< by vertex, none above `exponent`; empty if all are equal to it
};

/// A rounded position, in steps of the primitive's grid from its origin.
struct alignas(16) Point {
    float x, y, z;
    /// How many times the step must be halved to reach it: above 0 on a finer grid, and below 0 on a coarser
    /// one.
    float shift;
};

/// What rounding did.
struct Losses {
    double max_error = 0; ///< along an axis
    double max_distance = 0;
    size_t flattened = 0; ///< triangles that it left without area

    void add(const Losses& more) {
        *this = {std::max(max_error, more.max_error), std::max(max_distance, more.max_distance),
                 flattened + more.flattened};
    }
};

class Chunk {
public:
    /// Lets 16 bits number the vertices and the corners.
    static constexpr size_t max_triangles = 16383;

    /// Leaves out triangles that repeat a vertex.
    void load(const Mesh& mesh, const Rounding& rounding);

    uint32_t triangle_count() const { return static_cast<uint32_t>(triangles.size() - 1); }

    struct Triangle {
        std::array<uint16_t, 4> corners; ///< the first again at the end
        /// For the edge from each corner to the next, 4 times the triangle across it plus that triangle's
        /// edge. An open edge names triangle `triangle_count()`. A few shared edges may be missed.
        std::array<uint16_t, 4> twins;
    };

    std::vector<Triangle> triangles;  ///< and a spare one at the end, for open edges to name
    std::vector<uint32_t> sources;    ///< each vertex's index in the mesh
    std::vector<glm::vec3> positions; ///< rounded
    std::vector<Point> points;
    Losses losses;

private:
    void number_vertices(std::span<const glm::uvec3> from);
    template <class Find>
    void number_corners(std::span<const glm::uvec3> from, const Find& find);
    void round_positions(std::span<const glm::vec3> from, const Rounding& rounding);
    void count_flattened(std::span<const glm::vec3> from);
    void find_twins();

    std::vector<uint16_t> slots_;
};

} // namespace sp::clusters
