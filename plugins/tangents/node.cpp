#include "../common/levels.hpp"
#include "tangent_space.hpp"
#include "uv_sets.hpp"

#include <scenepress/sdk.hpp>

namespace {

using namespace common;

void run(const sp::PrimitiveCall& call, sp::Primitive& primitive) {
    if (!is_indexed_mesh(primitive) || !primitive.has("POSITION") ||
        (primitive.has("TANGENT") && !call.flag("overwrite"))) {
        return;
    }
    const int64_t set = call.has("uv_set")
                            ? call.integer("uv_set")
                            : std::any_cast<const std::vector<int64_t>&>(*call.prepared).at(call.index);
    const std::string uv_name = "TEXCOORD_" + std::to_string(set);
    if (!primitive.has(uv_name) || !primitive.has("NORMAL")) {
        call.warn("primitives got no tangents, having no " +
                  (primitive.has(uv_name) ? "normals; `normals` makes them" : uv_name));
        return;
    }
    call.note("primitives got new tangents");
    remove_attribute(primitive, "TANGENT");
    keep_finest_level(primitive); // the others would pull at the vertices that they share with it
    drop_unused_vertices(primitive);

    const tangents::Mesh mesh{primitive.indices(), primitive.read<glm::vec3>("POSITION"),
                              primitive.read<glm::vec3>("NORMAL"), primitive.read<glm::vec2>(uv_name)};
    const tangents::TangentSpace space = tangents::tangent_space(mesh);
    const auto fan_of = split_by_fan(primitive, mesh.indices, space.fans);
    primitive.set_floats("TANGENT",
                         generate(fan_of.size(), [&](size_t v) { return space.tangents[fan_of[v]]; }));
}

} // namespace

SCENEPRESS_PLUGIN(plugin) {
    plugin.add({
        .name = "tangents",
        .doc = "Computes MikkTSpace tangents, and splits vertices where UVs are mirrored.",
        .params = {sp::integer("uv_set", nullptr, 0, 255,
                               "The UV set to follow. Unset, it is that of the material's normal map, or 0."),
                   sp::flag("overwrite", "false", "Also replace the tangents that a primitive already has.")},
        .flags = SP_NODE_KEEPS_POSITIONS,
        .forbids = "meshlets,dgf,compact,diamond,packed",
        .prepare = [](const sp::Call&,
                      const sp::SceneView& scene) { return std::any(tangents::normal_map_sets(scene)); },
        .run_primitive = run,
    });
}
