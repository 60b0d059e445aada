#include "../common/primitives.hpp"
#include "../common/uv_sets.hpp"
#include "documents.hpp"
#include "findings.hpp"

#include <scenepress/sdk.hpp>
#include <scenepress/sdk/precision.hpp>

#include <map>

namespace {

using namespace verify;

Limits limits_of(const sp::Call& call) {
    const auto given = [&](const char* name) {
        return call.has(name) ? std::optional(call.number(name)) : std::nullopt;
    };
    return {given("position_bits"), given("world_error"), given("surface"),        given("normal"),
            given("tangent"),       given("uv"),          call.flag("handedness"), call.flag("levels")};
}

/// The distortion of each mesh, by the number of its first primitive.
std::map<size_t, Distortion> distortions_of(std::span<const sp_placement> placements) {
    std::map<size_t, Distortion> distortions;
    while (!placements.empty()) {
        const auto end = std::ranges::find_if(placements, [first = placements[0]](const sp_placement& other) {
            return other.first_primitive != first.first_primitive ||
                   other.primitive_count != first.primitive_count;
        });
        if (placements[0].primitive_count > 0) {
            distortions.emplace(placements[0].first_primitive, std::span(placements.begin(), end));
        }
        placements = {end, placements.end()};
    }
    return distortions;
}

/// One for each pair. The largest start first, so that small ones fill the end.
std::vector<Comparison> compare_primitives(const sp::Call& call, std::span<const sp::SceneView> scenes,
                                           std::span<const Partners> pairs) {
    const Limits limits = limits_of(call);
    const auto distortions = distortions_of(call.placements(scenes[reference]));
    std::vector<Comparison> comparisons(pairs.size());
    common::largest_first(
        pairs.size(),
        [&](size_t i) { return scenes[reference].primitive(pairs[i][reference]).triangle_count(); },
        [&](size_t i) {
            const size_t original = pairs[i][reference];
            if (call.selected(scenes[subject], pairs[i][subject])) {
                comparisons[i] = compare(
                    scenes[subject].primitive(pairs[i][subject]), scenes[reference].primitive(original),
                    limits, std::prev(distortions.upper_bound(original))->second,
                    [&](uint32_t set) { return common::uv_scale(scenes[reference], original, set); });
            }
        });
    return comparisons;
}

void add_contacts(const sp::Call& call, const sp::SceneView& original, std::span<const Partners> pairs,
                  std::span<const Comparison> comparisons, Findings& findings) {
    if (std::ranges::none_of(
            comparisons, [](const Comparison& c) { return !c.moved.empty() && c.measures[0].error > 0; })) {
        return;
    }
    std::vector<sp_outcome> outcomes(original.primitive_count());
    for (size_t i = 0; i < pairs.size(); ++i) {
        const Comparison& found = comparisons[i];
        outcomes[pairs[i][reference]] = {found.moved.buffer().handle(), found.step, found.allowed_step};
    }
    for (const auto& [is_layer, primitives, error, bound] : sp::measure_contacts(call, original, outcomes)) {
        const double enforced = call.flag(is_layer ? "decals" : "seams") ? bound : INFINITY;
        findings.add({is_layer ? "layer" : "seam (world)", is_layer ? "gaps" : "units", error, enforced,
                      error <= enforced},
                     original.label(primitives[0]) +
                         (primitives[0] == primitives[1] ? "" : " and " + original.label(primitives[1])));
    }
}

std::optional<sp::Scene> run(const sp::Call& call, std::span<const sp::SceneView> scenes) {
    const Documents documents =
        compare_documents(call, {scenes[subject], scenes[reference]}, call.number("colour"));
    const std::vector<Comparison> comparisons = compare_primitives(call, scenes, documents.primitives);
    Findings findings;
    for (const std::string& difference : documents.differences) {
        findings.add_difference(difference);
    }
    for (size_t i = 0; i < comparisons.size(); ++i) {
        findings.add(comparisons[i], scenes[reference], documents.primitives[i][reference]);
    }
    add_contacts(call, scenes[reference], documents.primitives, comparisons, findings);
    for (const auto& [measure, place] : documents.images) {
        findings.add(measure, place);
    }
    findings.report(call);
    return std::nullopt;
}

} // namespace

SCENEPRESS_PLUGIN(plugin) {
    plugin.add({
        .name = "verify",
        .doc =
            "Compares a whole scene with the imported scene, or a second input, and fails past the bounds. "
            "Encoded geometry states its own; those given here hold as well.",
        .params =
            {sp::integer("position_bits", nullptr, 2, 24,
                         "Positions may be off as on a DGF grid of this many bits across the placed "
                         "primitive. Plain geometry is held to 16, unless `world_error` is given."),
             sp::number("world_error", nullptr, 0, 1e30,
                        "The bound for positions and simplified surfaces, as a distance in the world."),
             sp::number("surface", nullptr, 0, 1,
                        "The bound for simplified surfaces, as a share of the primitive's size. Plain "
                        "geometry is held to 0.01, unless `world_error` is given."),
             sp::number("normal", nullptr, 0, 180,
                        "The bound for normals, in degrees. Plain geometry is held to 0.25."),
             sp::number("tangent", nullptr, 0, 180,
                        "The bound for tangents, in degrees. Plain geometry is held to 0.4."),
             sp::number("uv", nullptr, 0, 1,
                        "The bound for UVs, after the texture transform. Plain geometry is held to 2^-15."),
             sp::number("colour", "12", 0, 255,
                        "The bound for images that were encoded again, in levels of 255, on the mean "
                        "of 4 by 4 texels."),
             sp::flag("handedness", "true", "Tangents, plain or encoded, must keep their handedness."),
             sp::flag("levels", "true",
                      "Each level of detail must be within its stated error of the finest."),
             sp::flag("seams", "true", "Seams must not open by more than 1/128 of a grid step."),
             sp::flag("decals", "true", "Surfaces that lie just in front of others must stay in front.")},
        .flags = SP_NODE_COMPARES | SP_NODE_KEEPS_POSITIONS,
        .max_inputs = 2,
        .run_scene = run,
    });
}
