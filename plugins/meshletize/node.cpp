#include "build.hpp"

#include <scenepress/sdk.hpp>

namespace {

void run(const sp::PrimitiveCall& call, sp::Primitive& primitive) {
    if (!common::is_indexed_mesh(primitive) || !primitive.has("POSITION")) {
        call.note(primitive.has(SP_CLUSTERS) ? "primitives were in clusters already"
                                             : "primitives without triangles passed through");
        return;
    }
    const auto [params, buffer, parts] = meshletize::build(
        common::triangles_of(primitive), primitive.parts(), primitive.read<glm::vec3>("POSITION"),
        {static_cast<uint32_t>(call.integer("max_vertices")),
         static_cast<uint32_t>(call.integer("max_triangles")),
         static_cast<float>(call.number("cone_weight"))});
    primitive.set_within_parts({SP_CLUSTERS, SP_MESHLETS, params.params(), params.meshlets, buffer}, parts);
}

} // namespace

SCENEPRESS_PLUGIN(plugin) {
    plugin.add({
        .name = "meshletize",
        .doc = "Replaces the index list with meshlets, each with a bounding sphere and a normal cone.",
        .params = {sp::integer("max_vertices", "64", 3, SP_MAX_CLUSTER_VERTICES,
                               "The most vertices in a meshlet."),
                   sp::integer("max_triangles", "124", 1, SP_MAX_CLUSTER_TRIANGLES,
                               "The most triangles in a meshlet."),
                   sp::number("cone_weight", "0.25", 0, 1,
                              "How much to favour narrow normal cones over small spheres.")},
        .flags = SP_NODE_KEEPS_POSITIONS | SP_NODE_SAME_FOR_COPIES,
        .forbids = "meshlets,dgf,compact",
        .produces = "meshlets",
        .run_primitive = run,
    });
}
