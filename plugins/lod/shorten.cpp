#include "shorten.hpp"

#include <glm/geometric.hpp>

#include <bit>

namespace lod {
namespace {

struct Collapse {
    float length;
    uint32_t from; ///< points
    uint32_t to;

    auto operator<=>(const Collapse&) const = default;
};

/// The shortest edge of each triangle that has one with an end that may move, the shortest first.
std::vector<Collapse> candidates(const Patch& patch, float limit) {
    std::vector<float> areas(patch.points.size());
    for (const Triangle& t : patch.triangles) {
        const float area = patch.area_of(t);
        std::ranges::for_each(patch.points_of(t), [&](uint32_t point) { areas[point] += area; });
    }
    std::vector<Collapse> found;
    for (const Triangle& triangle : patch.triangles) {
        const Triangle t = patch.points_of(triangle);
        Collapse best{limit, none, none};
        for (size_t c = 0; c < 3; ++c) {
            auto [from, to] = std::pair(t[c], t[(c + 1) % 3]);
            // The end with less of the surface around it moves.
            if (std::pair(patch.locks[from], areas[from]) > std::pair(patch.locks[to], areas[to])) {
                std::swap(from, to);
            }
            if (!patch.locks[from]) {
                best = std::min(best, {glm::distance(patch.positions[from], patch.positions[to]), from, to});
            }
        }
        if (best.from != none) {
            found.push_back(best);
        }
    }
    std::ranges::sort(found);
    return found;
}

/// Moves the corners at each point to `targets[point]`, where that is not `none`.
void move_corners(Patch& patch, std::span<const uint32_t> targets) {
    std::vector<uint32_t> successors(patch.points.size(), none);
    const auto target_of = [&](uint32_t vertex) { return targets[patch.points[vertex]]; };
    for (const Triangle& t : patch.triangles) {
        for (const uint32_t vertex : t) {
            for (const uint32_t other : t) {
                successors[vertex] = target_of(vertex) == patch.points[other] ? other : successors[vertex];
            }
        }
    }
    std::erase_if(patch.triangles, [&](const Triangle& t) {
        const auto end = [&](uint32_t v) { return target_of(v) == none ? patch.points[v] : target_of(v); };
        return common::repeats_index({end(t[0]), end(t[1]), end(t[2])});
    });
    for (Triangle& t : patch.triangles) {
        for (uint32_t& vertex : t) {
            if (const uint32_t target = target_of(vertex); target != none) {
                if (successors[vertex] == none) {
                    successors[vertex] = patch.add_vertex(vertex, target);
                }
                vertex = successors[vertex];
            }
        }
    }
}

} // namespace

float shorten(Patch& patch, size_t target, float limit) {
    constexpr int max_passes = 12;
    std::vector<float> moves(patch.points.size()); // by point, the furthest that a corner there has come
    for (int pass = 0; pass < max_passes && patch.triangles.size() > target + target / 16; ++pass) {
        const std::vector<Collapse> collapses = candidates(patch, limit);
        if (collapses.empty()) {
            break;
        }
        // Most collapses take two triangles, and both name them. Those that are left wait for the next pass.
        const size_t excess = patch.triangles.size() - target;
        std::vector<uint32_t> targets(patch.points.size(), none);
        std::vector<uint8_t> is_taken(patch.points.size());
        size_t budget = (excess + 1) / 2;
        for (const auto& [length, from, to] :
             std::span(collapses).first(std::min(excess, collapses.size()))) {
            if (budget > 0 && !is_taken[from] && targets[to] == none) {
                is_taken[from] = is_taken[to] = 1;
                targets[from] = to;
                moves[to] = std::max(moves[to], moves[from] + length);
                --budget;
            }
        }
        move_corners(patch, targets);
    }
    return std::ranges::max(moves);
}

} // namespace lod
