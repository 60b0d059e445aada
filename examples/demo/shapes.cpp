#include "shapes.hpp"

#include <algorithm>
#include <functional>
#include <numbers>

namespace demo {
namespace {

using glm::dvec2;
using glm::dvec3;
constexpr double tau = 2 * std::numbers::pi;

/// Maps the unit square to space. Seen from outside, s runs to the right and t upwards.
using Surface = std::function<dvec3(double s, double t)>;

/// The texture coordinates at (0, 0) and at (1, 1).
struct UvRange {
    dvec2 from{0, 1};
    dvec2 to{1, 0};
};

void add_vertex(Mesh& mesh, const Surface& surface, dvec2 at, UvRange uv) {
    constexpr double step = 1e-5;
    const dvec2 inside = glm::clamp(at, 2 * step, 1 - 2 * step); // a pole has no direction of its own
    const dvec3 along = surface(inside.x + step, inside.y) - surface(inside.x - step, inside.y);
    const dvec3 up = surface(inside.x, inside.y + step) - surface(inside.x, inside.y - step);
    const double handedness = uv.to.x > uv.from.x ? 1 : -1;
    mesh.positions.emplace_back(surface(at.x, at.y));
    mesh.normals.emplace_back(glm::normalize(glm::cross(along, up)));
    mesh.tangents.emplace_back(handedness * glm::normalize(along), handedness);
    mesh.uvs.emplace_back(glm::mix(uv.from, uv.to, at));
}

void add_triangle(Mesh& mesh, uint32_t a, uint32_t b, uint32_t c) {
    const auto& p = mesh.positions;
    if (p[a] != p[b] && p[b] != p[c] && p[c] != p[a]) {
        mesh.indices.insert(mesh.indices.end(), {a, b, c});
    }
}

/// A smooth piece of surface, with hard edges all round.
void add_patch(Mesh& mesh, uint32_t columns, uint32_t rows, const Surface& surface, UvRange uv = {}) {
    for (uint32_t row = 0; row <= rows; ++row) {
        for (uint32_t column = 0; column <= columns; ++column) {
            const auto corner = static_cast<uint32_t>(mesh.positions.size());
            add_vertex(mesh, surface, dvec2(column, row) / dvec2(columns, rows), uv);
            if (row > 0 && column > 0) {
                add_triangle(mesh, corner - columns - 2, corner - columns - 1, corner);
                add_triangle(mesh, corner - columns - 2, corner, corner - 1);
            }
        }
    }
}

/// `point` is a radius and a height.
dvec3 revolve(dvec2 point, double turns) {
    return point.x * on_circle(turns) + dvec3(0, point.y, 0);
}

void add_round_bands(Mesh& mesh, uint32_t columns, const std::vector<dvec2>& profile) {
    for (size_t i = 1; i < profile.size(); ++i) {
        add_patch(mesh, columns, 1,
                  [&](double s, double t) { return revolve(glm::mix(profile[i - 1], profile[i], t), s); });
    }
}

void add_facets(Mesh& mesh, int sides, const std::vector<dvec2>& profile) {
    for (size_t i = 1; i < profile.size(); ++i) {
        for (int side = 0; side < sides; ++side) {
            add_patch(mesh, 1, 1, [&](double s, double t) {
                const dvec2 point = glm::mix(profile[i - 1], profile[i], t);
                return glm::mix(revolve(point, (side + 0.5) / sides),
                                revolve(point, ((side + 1) % sides + 0.5) / sides), s);
            });
        }
    }
}

void add_torus(Mesh& mesh, dvec2 centre, double radius) {
    add_patch(mesh, 48, 12, [&](double s, double t) {
        const dvec3 around = on_circle(t);
        return revolve(centre + radius * dvec2(around.z, around.x), s);
    });
}

double bell(double x, double centre, double width) {
    return std::exp(-(x - centre) * (x - centre) / (width * width));
}

} // namespace

dvec3 on_circle(double turns) {
    const double angle = tau * glm::fract(turns);
    return {std::sin(angle), 0, std::cos(angle)};
}

Mesh pavement(double side) {
    Mesh mesh;
    add_patch(mesh, 8, 8, [&](double s, double t) { return side * dvec3(s - 0.5, 0, 0.5 - t); },
              {{0, side / 2}, {side / 2, 0}});
    return mesh;
}

Mesh steps() {
    Mesh mesh;
    add_facets(mesh, 16,
               {{3.1, 0},
                {3.1, 0.13},
                {3.08, 0.15},
                {2.8, 0.15},
                {2.8, 0.28},
                {2.78, 0.3},
                {2.5, 0.3},
                {2.5, 0.43},
                {2.48, 0.45},
                {0, 0.45}});
    return mesh;
}

Mesh pedestal() {
    Mesh mesh;
    add_facets(mesh, 8,
               {{0.75, 0}, {0.75, 0.1}, {0.55, 0.2}, {0.45, 0.45}, {0.62, 0.55}, {0.62, 0.62}, {0, 0.62}});
    return mesh;
}

Mesh column() {
    constexpr int flutes = 16;
    Mesh mesh;
    add_facets(mesh, 4, {{0.36, 0}, {0.36, 0.08}, {0, 0.08}});
    add_torus(mesh, {0.19, 0.13}, 0.05);
    add_torus(mesh, {0.17, 0.2}, 0.03);
    for (int flute = 0; flute < flutes; ++flute) {
        add_patch(mesh, 6, 16, [&](double s, double t) {
            const double radius = (0.175 - 0.04 * t * t) * (1 - 0.48 * s * (1 - s));
            return revolve({radius, glm::mix(0.2, 2.3, t)}, (flute + s) / flutes);
        });
    }
    add_torus(mesh, {0.135, 2.26}, 0.02);
    add_torus(mesh, {0.15, 2.35}, 0.06);
    add_facets(mesh, 4, {{0, 2.4}, {0.33, 2.4}, {0.33, 2.5}, {0, 2.5}});
    return mesh;
}

Mesh entablature() {
    Mesh mesh;
    add_round_bands(mesh, 128,
                    {{1.92, 0},
                     {2.28, 0},
                     {2.28, 0.12},
                     {2.31, 0.12},
                     {2.31, 0.2},
                     {2.4, 0.27},
                     {2.4, 0.32},
                     {1.92, 0.32},
                     {1.92, 0}});
    return mesh;
}

Mesh vase() {
    const auto profile = [](double t) {
        return dvec2(0.12 + 0.36 * bell(t, 0.47, 0.27) + 0.1 * bell(t, 0, 0.07) + 0.14 * bell(t, 1, 0.1),
                     1.3 * t);
    };
    Mesh mesh;
    add_patch(mesh, 48, 64, [&](double s, double t) { return revolve(profile(t), s / 2); }, {{0, 1}, {1, 0}});
    add_patch(mesh, 48, 64, [&](double s, double t) { return revolve(profile(t), (1 + s) / 2); },
              {{1, 1}, {0, 0}});
    add_patch(
        mesh, 96, 8,
        [&](double s, double t) { return revolve(profile(1) - dvec2(profile(1).x * t, 0.2 * t * t), s); },
        {{0, 0.01}, {1, 0}});
    return mesh;
}

Mesh knot() {
    const auto path = [](double s) {
        const dvec3 winding = on_circle(5 * s);
        const dvec3 flat = (0.6 + 0.27 * winding.z) * on_circle(2 * s);
        return dvec3(flat.x, flat.z, 0.27 * winding.x);
    };
    Mesh mesh;
    add_patch(mesh, 640, 24, [&](double s, double t) {
        const double along = glm::fract(s);
        const dvec3 forward = glm::normalize(path(along + 1e-4) - path(along - 1e-4));
        const dvec3 side = glm::normalize(glm::cross(forward, dvec3(0, 0, 1)));
        const dvec3 around = on_circle(t);
        return path(along) + 0.11 * (around.x * side + around.z * glm::cross(forward, side));
    });
    return mesh;
}

Mesh gem() {
    Mesh mesh;
    add_facets(mesh, 8, {{0, 0}, {0.17, 0.22}, {0.17, 0.25}, {0.1, 0.33}, {0, 0.33}});
    return mesh;
}

} // namespace demo
