#include "../common/placements.hpp"
#include "../common/primitives.hpp"
#include "msft_lod.hpp"

#include <scenepress/sdk.hpp>

namespace {

std::vector<cut::Source> sources_of(const sp::Call& call, const sp::SceneView& scene) {
    std::vector<double> stretches(scene.primitive_count());
    for (const sp_placement& placement : call.placements(scene)) {
        const double stretch = common::stretch_of(glm::dmat3(common::matrix_of(placement))).most;
        for (double& most :
             std::span(stretches).subspan(placement.first_primitive, placement.primitive_count)) {
            most = std::max(most, stretch);
        }
    }
    std::vector<cut::Source> sources;
    sources.reserve(stretches.size());
    for (size_t i = 0; i < stretches.size(); ++i) {
        sources.emplace_back(scene.primitive(i), stretches[i]);
    }
    return sources;
}

std::optional<sp::Scene> run(const sp::Call& call, std::span<const sp::SceneView> inputs) {
    const sp::SceneView& input = inputs[0];
    const bool asks_for_less =
        call.number("world_error") > 0 || call.has("triangles") || call.integer("lods") > 0;
    const auto has_levels = [&](size_t i) { return sp::has_levels(input.primitive(i)); };
    if (common::count_if(input.primitive_count(), has_levels) == 0) {
        call.warn("scene left as it was, since it has no levels of detail; `lod` makes them",
                  asks_for_less ? 1 : 0);
        return std::nullopt;
    }
    const std::vector<cut::Source> sources = sources_of(call, input);
    double error = call.number("world_error");
    if (call.has("triangles")) {
        const auto budget = static_cast<uint64_t>(call.integer("triangles"));
        error = cut::error_for(sources, budget, error);
        call.warn("more triangles are left than `triangles` asks for, since no level is coarser",
                  std::max(cut::triangles_at(sources, error), budget) - budget);
    }
    sp::Scene scene = sp::Scene::copy_of(input);
    common::for_each_primitive(input, [&](size_t i) { scene.set_primitive(i, sources[i].cut_at(error)); });
    call.note("triangles of the finest level removed",
              cut::triangles_at(sources, 0) - cut::triangles_at(sources, error));
    const cut::Ladder ladder{static_cast<size_t>(call.integer("lods")), call.number("lod_ratio")};
    return ladder.steps > 0 ? cut::with_msft_lod(call, scene, sources, error, ladder) : std::move(scene);
}

} // namespace

SCENEPRESS_PLUGIN(plugin) {
    plugin.add({
        .name = "cut",
        .doc =
            "Makes ordinary primitives of those with levels of detail, at one error for the whole scene. By "
            "default that is the finest level.",
        .params = {sp::number("world_error", "0", 0, 1e30,
                              "The error to allow, as a distance in the world. 0.001 is a millimetre."),
                   sp::integer("triangles", nullptr, 1, INT32_MAX,
                               "Allow more error, until the scene has this many triangles or fewer. Each "
                               "mesh counts once. A miss is a warning."),
                   sp::integer("lods", "0", 0, 16,
                               "Add up to this many coarser meshes for each, in MSFT_lod."),
                   sp::number("lod_ratio", "0.25", 0.01, 0.9,
                              "The share of its triangles that each of those has of the one before.")},
        .flags = SP_NODE_WHOLE_SCENE | SP_NODE_REMOVES_SIDE_STREAMS,
        .forbids = "meshlets,dgf,compact,packed",
        .run_scene = run,
    });
}
