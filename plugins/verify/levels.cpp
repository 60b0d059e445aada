#include "levels.hpp"

#include "../common/surface_distance.hpp"
#include "../common/triangles.hpp"

#include <scenepress/sdk/levels.hpp>

#include <numbers>

namespace verify {
namespace {

using namespace common;

/// A failure says most, and otherwise the largest distance.
void keep_worse(Measure& kept, double distance, double bound) {
    const bool passed = distance <= bound;
    if (std::pair(!passed, distance) > std::pair(!kept.passed, kept.error)) {
        kept = {kept.attribute, kept.unit, distance, bound, passed};
    }
}

} // namespace

std::vector<Measure> measure_levels(const sp::PrimitiveView& plain) {
    const auto parts = sp::hierarchy_of(plain);
    const std::vector<sp_part> sizes = plain.parts();
    const auto positions = plain.read<glm::vec3>("POSITION");
    const auto indices = plain.indices();
    // Both surfaces may have been rounded since the errors were found.
    const double rounding = 2 * std::numbers::sqrt3 * plain.find("POSITION")->bound;

    // A file may state any error, and the time grows without limit as the tolerance shrinks.
    const double size =
        box_of(positions.size(), [&](size_t v) -> auto& { return positions[v]; }).longest_edge();
    const auto tolerance = [&](double bound) { return std::max(bound / 16, size * 1e-7); };

    const Triangles finest(sp::finest_indices(plain).buffer());
    const TriangleTree finest_tree({positions, finest});
    const std::vector<Triangles> runs = triangles_by_part(Triangles(indices.buffer()), sizes);
    std::vector<double> distances(parts.size());
    sp::parallel_each(parts.size(), [&](size_t i) {
        if (!parts[i].is_finest()) {
            distances[i] =
                one_sided_distance({positions, runs[i]}, finest_tree, tolerance(parts[i].error + rounding));
        }
    });

    std::vector<Measure> measures;
    for (uint32_t level = 1; level < sp::hierarchy::level_count(parts); ++level) {
        const std::vector<uint32_t> chosen = sp::hierarchy::cut_at_level(parts, level);
        const double bound = sp::hierarchy::error_of(parts, chosen) + rounding;
        Measure& measure =
            measures.emplace_back(Measure{"level " + std::to_string(level), "units", 0, bound});
        for (const uint32_t i : chosen) {
            keep_worse(measure, distances[i], parts[i].error + rounding);
        }
        const Triangles coarse(sp::indices_of_parts(indices, sizes, chosen).buffer());
        const double known = measure.passed ? measure.error : 0;
        const double distance = one_sided_distance({positions, finest}, TriangleTree({positions, coarse}),
                                                   tolerance(bound), known);
        keep_worse(measure, distance, bound);
    }
    return measures;
}

} // namespace verify
