#include "encode.hpp"
#include "plan.hpp"

#include <scenepress/sdk.hpp>
#include <scenepress/types/dgf.hpp>

namespace {

using namespace sp::dgf;

void run(const sp::PrimitiveCall& call, sp::Primitive& primitive) {
    const auto& plan = std::any_cast<const Plan&>(*call.prepared);
    const Box& box = plan.entries[call.index].box;
    if (box.empty() || primitive.triangle_count() == 0) {
        call.note("primitives without triangles passed through");
        return;
    }
    const Rounding rounding = plan.rounding(call.index);
    const PackOptions options{static_cast<uint32_t>(call.integer("max_triangles")),
                              call.text("effort") == "max" ? Effort::max : Effort::normal};
    const Encoded encoded =
        encode(MeshData(primitive).mesh(), box, primitive.cluster_headers(), rounding, options);
    const uint32_t* params = encoded.params.words;
    const double bound = power_of_two(rounding.grid.exponent - 1);

    call.note("triangles with a repeated index dropped",
              primitive.triangle_count() - params[sp::glsl::sp_dgf_triangles]);
    call.note("triangles stored as floats, since DGF's offsets cannot hold them", encoded.float_triangles);
    call.note("primitives given an origin, since DGF's anchors cannot reach them",
              rounding.grid.origin != glm::vec3(0) ? 1 : 0);
    call.note("level surfaces given a finer grid, to keep them apart from another",
              plan.entries[call.index].layers.size());
    call.measure("POSITION", encoded.max_error, bound, "units");

    const double earlier_bound = primitive.find("POSITION")->bound;
    for (const char* name : {"POSITION", SP_INDICES, SP_CLUSTERS}) {
        primitive.remove(name);
    }
    primitive.remap(encoded.sources);
    primitive.set({SP_CLUSTERS, type_id, encoded.params, params[sp::glsl::sp_dgf_blocks], encoded.stream, 0,
                   earlier_bound + bound});
}

} // namespace

SCENEPRESS_PLUGIN(plugin) {
    plugin.add(sp::Node{
        .name = "dgf",
        .doc = "Packs positions and topology into 128-byte blocks of AMD's Dense Geometry Format.",
        .params =
            {sp::integer("bits", "16", 2, 24, "The signed bits that span a primitive's longest side."),
             sp::number("max_error", nullptr, 0, 1e30,
                        "The largest error per axis, in the mesh's units, in place of `bits`."),
             sp::choice("effort", "normal", "normal,max", "How hard to search for fuller blocks."),
             sp::integer("max_triangles", "64", 1, 64, "The most triangles in one block."),
             sp::flag("seams", "true", "Round vertices that primitives share alike, so that no cracks open."),
             sp::flag("decals", "true",
                      "Round level surfaces that lie just above one another finely enough to stay apart.")},
        .forbids = "dgf",
        .produces = "dgf",
        .prepare = [](const sp::Call& call,
                      const sp::SceneView& scene) { return std::any(plan_grids(call, scene)); },
        .run_primitive = run});
}
