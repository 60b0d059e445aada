// The normals and tangents that a unit's triangles imply, as a modelling tool would have made them.
#pragma once

#include "fields.hpp"

namespace sp::supercompress {

/// How much each triangle counts at a vertex. Angles are Thürmer and Wüthrich's, "Computing Vertex Normals
/// from Polygonal Facets" (1998).
enum Weighting : uint32_t { by_angle, by_area, by_count, weightings };

/// A triangle's edges from its first corner.
struct Face {
    Face(const Unit& unit, uint32_t corner) {
        const Floats origin = unit.position(corner);
        u = unit.position(corner + 1) - origin;
        v = unit.position(corner + 2) - origin;
        normal = cross(u, v);
    }

    /// Twice the area.
    float area() const { return std::sqrt(dot(normal, normal)) + tiny; }

    /// At its three corners, within 0.004.
    Floats angles(float area) const {
        const float both = dot(u, v);
        const Floats cosines{both, dot(u, u) - both, dot(v, v) - both};
        const Floats t = cosines / (absolute(cosines) + area);
        const Floats s = absolute(t);
        return 1.5707964F - t * (0.99F + s * (1.7424F - s * 1.1616F));
    }

    Floats u, v, normal;
};

/// Adds the weighted normals of some triangles to the sums of their vertices.
inline void sum_normals(const Unit& unit, uint32_t weighting, uint32_t begin, uint32_t end, Floats* sums) {
    for (uint32_t corner = 4 * begin; corner < 4 * end; corner += 4) {
        const Face face(unit, corner);
        Floats weights = Floats{} + 1;
        if (weighting != by_area) {
            const float area = face.area();
            weights = (weighting == by_angle ? face.angles(area) : weights) / area;
        }
        for (uint32_t k = 0; k < 3; ++k) {
            sums[unit.corners[corner + k]] += face.normal * weights[k];
        }
    }
}

/// For each vertex, the directions in which its triangles' first UV grows, weighted by angle as in Mikkelsen,
/// "Simulation of Wrinkled Surfaces Revisited" (2008). The last lane is positive where they are left-handed.
inline void sum_tangents(const Unit& unit, const NumberFields& fields, const Vector<Words>& uvs,
                         Vector<Floats>& sums) {
    sums.assign(unit.vertex_count(), Floats{});
    for (uint32_t corner = 0; corner < unit.corners.size(); corner += 4) {
        const Face face(unit, corner);
        const uint32_t* vertices = &unit.corners[corner];
        const Floats s = fields.span(uvs[vertices[0]], uvs[vertices[1]]);
        const Floats t = fields.span(uvs[vertices[0]], uvs[vertices[2]]);
        Floats tangent = face.u * t[1] - face.v * s[1];
        tangent *= 1 / (std::sqrt(dot(tangent, tangent)) + tiny);
        tangent[3] = 1;
        const float area = s[0] * t[1] - s[1] * t[0];
        const Floats weights = face.angles(face.area()) * (area > 0 ? 1.0F : area < 0 ? -1.0F : 0.0F);
        for (uint32_t k = 0; k < 3; ++k) {
            sums[vertices[k]] += tangent * weights[k];
        }
    }
}

} // namespace sp::supercompress
