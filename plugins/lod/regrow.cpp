#include "regrow.hpp"

#include <glm/geometric.hpp>

namespace lod {
namespace {

/// An island is a leaf if it is no longer than this many times the error.
constexpr float longest_leaf = 32;
/// A smaller loss of area is not worth new vertices.
constexpr double least_loss = 0.01;
constexpr float most_growth = 2;

/// What is left of a leaf.
struct Remnant {
    double area = 0;
    glm::dvec3 moment{0};
    float radius = 0;

    glm::vec3 center() const { return moment / area; }
    /// So that its tip moves by `step`.
    float scale(float step) const { return std::min(1 + step / radius, most_growth); }
};

/// How far the tips must move for the remnants to have `area`, up to `most`.
float step_for(std::span<const Remnant> remnants, double area, float most) {
    float step = 0;
    float change = most;
    for (int i = 0; i < 10; ++i) {
        change /= 2;
        double grown = 0;
        for (const Remnant& remnant : remnants) {
            const float scale = remnant.area > 0 ? remnant.scale(step + change) : 0;
            grown += remnant.area * scale * scale;
        }
        step += grown <= area ? change : 0;
    }
    return step;
}

} // namespace

Leaves::Leaves(const Patch& patch) : numbers_(patch.islands()) {
    for (uint32_t v = 0; v < numbers_.size(); ++v) { // a label is its island's lowest vertex
        if (numbers_[v] == v) {
            numbers_[v] = static_cast<uint32_t>(islands_.size());
            islands_.emplace_back();
        } else {
            numbers_[v] = numbers_[numbers_[v]];
        }
        islands_[numbers_[v]].is_locked |= patch.locks[v] != 0;
    }
    for (const Triangle& t : patch.triangles) {
        if (Island& island = islands_[numbers_[t[0]]]; !island.is_locked) {
            island.area += patch.area_of(t);
            std::ranges::for_each(t, [&](uint32_t v) { island.box.add(patch.positions[v]); });
        }
    }
}

void Leaves::regrow(Patch& patch, float error, const sp::Box& box) const {
    std::vector<uint8_t> is_leaf(islands_.size());
    double wanted = 0;
    for (size_t i = 0; i < islands_.size(); ++i) {
        is_leaf[i] = !islands_[i].is_locked && islands_[i].box.longest_edge() <= longest_leaf * error;
        wanted += is_leaf[i] ? islands_[i].area : 0;
    }
    if (wanted == 0) {
        return;
    }
    const auto island_of = [&](const Triangle& t) { return numbers_[patch.points[t[0]]]; };
    std::vector<Remnant> remnants(islands_.size());
    double left = 0;
    for (const Triangle& t : patch.triangles) {
        if (const uint32_t island = island_of(t); is_leaf[island]) {
            const double area = patch.area_of(t);
            const glm::dvec3 sum = patch.positions[t[0]] + patch.positions[t[1]] + patch.positions[t[2]];
            remnants[island].area += area;
            remnants[island].moment += sum * (area / 3);
            left += area;
        }
    }
    if (left >= wanted * (1 - least_loss)) {
        return;
    }
    for (const Triangle& t : patch.triangles) {
        if (Remnant& remnant = remnants[island_of(t)]; remnant.area > 0) {
            for (const uint32_t v : t) {
                remnant.radius =
                    std::max(remnant.radius, glm::distance(patch.positions[v], remnant.center()));
            }
        }
    }

    const float step = step_for(remnants, wanted, error);
    std::vector<uint32_t> copies(patch.points.size(), none);
    for (Triangle& t : patch.triangles) {
        const Remnant& remnant = remnants[island_of(t)];
        for (uint32_t& vertex : std::span(t).first(remnant.area > 0 ? 3 : 0)) {
            const uint32_t point = patch.points[vertex];
            if (copies[point] == none) {
                const glm::vec3 center = remnant.center();
                const glm::vec3 moved = center + (patch.positions[point] - center) * remnant.scale(step);
                copies[point] = patch.add_point(point, glm::clamp(moved, box.low, box.high));
            }
            if (copies[vertex] == none) {
                copies[vertex] = patch.add_vertex(vertex, copies[point]);
            }
            vertex = copies[vertex];
        }
    }
}

} // namespace lod
