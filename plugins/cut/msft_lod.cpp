#include "msft_lod.hpp"

#include "../common/box.hpp"

#include <scenepress/sdk/draft.hpp>

#include <glm/geometric.hpp>

#include <ranges>
#include <set>

namespace cut {
namespace {

using std::to_string;

constexpr const char* extension = "/extensions/MSFT_lod";
constexpr const char* instancing = "/extensions/EXT_mesh_gpu_instancing";

/// The coarser meshes that stand in for one.
struct Rungs {
    std::vector<double> meshes;
    /// For the mesh and each of those, the share of the screen down to which it is shown.
    std::vector<double> coverages;
};

double diagonal_of(const sp::SceneView& scene, size_t first, size_t count) {
    sp::Box box;
    for (size_t i = first; i < first + count; ++i) {
        if (const sp::PrimitiveView primitive = scene.primitive(i); primitive.has("POSITION")) {
            const auto positions = primitive.read<glm::vec3>("POSITION");
            box = box + common::box_of(positions.size(), [&](size_t v) -> auto& { return positions[v]; });
        }
    }
    return glm::length(box.size());
}

/// The share of a screen 1080 pixels high that a mesh covers when its error is a pixel.
double coverage_for(double error, double diagonal) {
    const double height = std::min(diagonal / (1080 * error), 1.0);
    return height * height;
}

Rungs add_meshes(sp::Draft& draft, size_t mesh, std::span<const Source> sources, double diagonal,
                 double error, const Ladder& ladder) {
    Rungs rungs;
    const std::string original = "/meshes/" + to_string(mesh);
    while (rungs.meshes.size() < ladder.steps) {
        const uint64_t before = triangles_at(sources, error);
        error = error_for(sources, static_cast<uint64_t>(ladder.ratio * static_cast<double>(before)), error);
        if (triangles_at(sources, error) == before) {
            break;
        }
        const size_t copy = draft.append("/meshes", draft.json(original));
        const std::string place = "/meshes/" + to_string(copy);
        rungs.meshes.push_back(static_cast<double>(copy));
        if (const std::string name = draft.text(original + "/name"); !name.empty()) {
            draft.set_text(place + "/name", name + "_LOD" + to_string(rungs.meshes.size()));
        }
        float worst = 0;
        for (size_t i = 0; i < sources.size(); ++i) {
            draft.set_json(place + "/primitives/" + to_string(i) + "/geometry",
                           to_string(draft.add_geometry(sources[i].cut_at(error))));
            worst = std::max(worst, sources[i].error_at(error));
        }
        rungs.coverages.push_back(coverage_for(worst, diagonal));
    }
    rungs.coverages.push_back(0); // the last is never culled
    return rungs;
}

/// Moves a node's mesh to a new child, and returns the child's place.
std::string hand_mesh_down(sp::Draft& draft, const std::string& node) {
    const size_t child = draft.append("/nodes");
    const std::string place = "/nodes/" + to_string(child);
    for (const char* member : {"/mesh", instancing}) {
        if (const std::string value = draft.json(node + member); !value.empty()) {
            draft.set_json(place + member, value);
            draft.remove(node + member);
        }
    }
    draft.append(node + "/children", to_string(child));
    return place;
}

void add_nodes(sp::Draft& draft, const std::string& node, const Rungs& rungs) {
    std::vector<double> ids;
    for (const double mesh : rungs.meshes) {
        const size_t copy = draft.append("/nodes", draft.json(node));
        const std::string place = "/nodes/" + to_string(copy);
        draft.set_json(place + "/mesh", to_string(static_cast<size_t>(mesh)));
        if (const std::string name = draft.text(node + "/name"); !name.empty()) {
            draft.set_text(place + "/name", name + "_LOD" + to_string(ids.size() + 1));
        }
        ids.push_back(static_cast<double>(copy));
    }
    for (const double id : ids) {
        draft.append(node + extension + "/ids", to_string(static_cast<size_t>(id)));
    }
    if (const std::string extras = draft.json(node + "/extras"); extras.empty() || extras[0] == '{') {
        draft.set_numbers(node + "/extras/MSFT_screencoverage", rungs.coverages);
    }
}

/// The nodes that have ordinary levels already, or are such a level.
std::set<size_t> nodes_with_lods(const sp::Draft& draft) {
    std::set<size_t> nodes;
    for (size_t i = 0, count = draft.size("/nodes"); i < count; ++i) {
        for (const double id : draft.numbers("/nodes/" + to_string(i) + extension + "/ids")) {
            nodes.insert({i, static_cast<size_t>(std::clamp(id, 0.0, static_cast<double>(count)))});
        }
    }
    return nodes;
}

void declare_extension(sp::Draft& draft) {
    if (draft.json("/extensionsUsed").find("\"MSFT_lod\"") == std::string::npos) {
        draft.append("/extensionsUsed", "\"MSFT_lod\"");
    }
}

} // namespace

sp::Scene with_msft_lod(const sp::Call& call, const sp::SceneView& scene, std::span<const Source> sources,
                        double world_error, const Ladder& ladder) {
    sp::Draft draft(scene);
    std::set<size_t> done = nodes_with_lods(draft);
    const bool is_animated = draft.size("/animations") > 0;
    std::optional<std::pair<uint32_t, Rungs>> last; // placements come mesh by mesh
    size_t changed = 0;
    for (const sp_placement& placement : call.placements(scene)) {
        const auto own = sources.subspan(placement.first_primitive, placement.primitive_count);
        const std::string node = "/nodes/" + to_string(placement.node);
        // A mesh that is deformed in part would need its animation copied for each level.
        const auto is_deformed = [&](size_t i) {
            const auto streams = scene.primitive(i).streams();
            return std::ranges::any_of(streams, [](const sp::Stream& s) { return sp::deforms(s.name); });
        };
        if (placement.node == SP_NO_NODE || !done.insert(placement.node).second ||
            std::ranges::none_of(own, &Source::has_levels) ||
            std::ranges::any_of(std::views::iota(placement.first_primitive) | std::views::take(own.size()),
                                is_deformed)) {
            continue;
        }
        if (!last || last->first != placement.mesh) {
            const double diagonal = diagonal_of(scene, placement.first_primitive, own.size());
            last.emplace(placement.mesh,
                         add_meshes(draft, placement.mesh, own, diagonal, world_error, ladder));
        }
        if (!last->second.meshes.empty()) {
            // A level replaces its node whole, so what else the node does must stay above.
            const bool does_more = is_animated || draft.size(node + "/children") > 0 ||
                                   !draft.json(node + "/camera").empty() ||
                                   !draft.json(node + "/extensions/KHR_lights_punctual").empty();
            add_nodes(draft, does_more ? hand_mesh_down(draft, node) : node, last->second);
            ++changed;
        }
    }
    if (changed > 0) {
        declare_extension(draft);
    }
    call.note("nodes given coarser meshes in MSFT_lod", changed);
    return draft.finish();
}

} // namespace cut
