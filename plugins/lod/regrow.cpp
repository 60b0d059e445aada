// Points move the way in which they add the most area: out of a leaf's edge in its plane, out of a twig along
// its normal, and nowhere within a flat surface.
#include "regrow.hpp"

#include <glm/geometric.hpp>

namespace lod {
namespace {

/// A smaller loss of area is not worth new vertices.
constexpr float least_loss = 0.02F;
/// These two are in errors. An island's thickness is its area over its outline: half of a round leaf's
/// radius.
constexpr float most_thickness = 4;
constexpr float longest_move = 1.5F;

/// How the area changes as each point moves.
struct Gradients {
    std::vector<glm::vec3> sums;
    std::vector<float> spans; ///< the sums' lengths, if all of their terms pointed one way

    Gradients(const Patch& patch, std::span<const Triangle> triangles)
        : sums(patch.points.size(), glm::vec3(0)), spans(sums.size()) {
        for (const Triangle& triangle : triangles) {
            const Triangle t = patch.points_of(triangle);
            const auto edge = [&](size_t c) {
                return patch.positions[t[(c + 2) % 3]] - patch.positions[t[(c + 1) % 3]];
            };
            const glm::dvec3 normal = glm::cross(edge(0), edge(1));
            if (const double length = glm::length(normal); length > 0) {
                const glm::vec3 half_unit = normal * (0.5 / length);
                for (size_t c = 0; c < 3; ++c) {
                    const glm::vec3 term = glm::cross(half_unit, edge(c));
                    sums[t[c]] += term;
                    spans[t[c]] += glm::length(term);
                }
            }
        }
    }
};

double area_of(const Patch& patch, std::span<const Triangle> triangles) {
    double area = 0;
    for (const Triangle& t : triangles) {
        area += patch.area_of(t);
    }
    return area;
}

/// For each point, whether its island is thin.
std::vector<uint8_t> find_thin_points(const Patch& patch, std::span<const Triangle> triangles, float error) {
    const std::vector<uint32_t> islands = patch.islands(triangles);
    const Gradients gradients(patch, triangles);
    std::vector<float> excess(
        islands.size()); // of each island's area over that of a thin one with its outline
    for (const Triangle& t : triangles) {
        excess[islands[t[0]]] += patch.area_of(t);
    }
    for (size_t v = 0; v < islands.size(); ++v) {
        excess[islands[v]] -= patch.locks[v] ? 0 : most_thickness * error * glm::length(gradients.sums[v]);
    }
    std::vector<uint8_t> is_thin(islands.size());
    std::ranges::transform(islands, is_thin.begin(), [&](uint32_t island) { return excess[island] < 0; });
    return is_thin;
}

/// The share of `moves` at which the triangles have `area`, up to 1. Their area is about a parabola in it.
float share_for(const Patch& patch, std::span<const Triangle> triangles, std::span<const glm::vec3> moves,
                double area) {
    std::array<double, 3> areas{};
    for (const Triangle& triangle : triangles) {
        for (size_t i = 0; i < areas.size(); ++i) {
            const auto moved = [&](size_t c) {
                return patch.positions[triangle[c]] +
                       moves[patch.points[triangle[c]]] * (0.5F * static_cast<float>(i));
            };
            areas[i] += glm::length(glm::dvec3(glm::cross(moved(1) - moved(0), moved(2) - moved(0)))) / 2;
        }
    }
    const double curve = std::max(2 * (areas[2] - 2 * areas[1] + areas[0]), 0.0);
    const double slope = areas[2] - areas[0] - curve;
    const double lack = area - areas[0];
    return areas[2] <= area
               ? 1
               : static_cast<float>(2 * lack / (slope + std::sqrt(slope * slope + 4 * curve * lack)));
}

} // namespace

void regrow(Patch& patch, std::span<const Triangle> before, float error, const sp::Box& box) {
    if (area_of(patch, patch.triangles) >= area_of(patch, before) * (1 - least_loss)) {
        return;
    }
    const std::vector<uint8_t> is_thin = find_thin_points(patch, before, error);
    const auto thin_ones = [&](std::span<const Triangle> triangles) {
        std::vector<Triangle> chosen;
        std::ranges::copy_if(triangles, std::back_inserter(chosen),
                             [&](const Triangle& t) { return is_thin[t[0]]; });
        return chosen;
    };
    const std::vector<Triangle> left = thin_ones(patch.triangles);
    const double wanted = area_of(patch, thin_ones(before));
    if (area_of(patch, left) >= wanted * (1 - least_loss)) {
        return;
    }

    auto [moves, spans] = Gradients(patch, left);
    for (size_t v = 0; v < moves.size(); ++v) {
        moves[v] *= patch.locks[v] || spans[v] == 0 ? 0 : longest_move * error / spans[v];
    }
    const float share = share_for(patch, left, moves, wanted);
    std::vector<uint32_t> copies(moves.size(), none);
    for (Triangle& t : patch.triangles) {
        for (uint32_t& vertex : t) {
            const uint32_t point = patch.points[vertex];
            if (moves[point] == glm::vec3(0)) {
                continue;
            }
            if (copies[point] == none) {
                copies[point] = patch.add_point(
                    point, glm::clamp(patch.positions[point] + moves[point] * share, box.low, box.high));
            }
            if (copies[vertex] == none) {
                copies[vertex] = patch.add_vertex(vertex, copies[point]);
            }
            vertex = copies[vertex];
        }
    }
}

} // namespace lod
