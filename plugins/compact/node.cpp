#include "../clusters/node.hpp"
#include "../attribute-pack/packable.hpp"
#include "../common/host_workshop.hpp"
#include "encode.hpp"

#include <scenepress/types/compact.hpp>

namespace {

using namespace sp::compact;

void run(const sp::PrimitiveCall& call, sp::Primitive& primitive) {
    std::optional<Input> input = Input::of(call, primitive);
    if (!input) {
        return;
    }
    const auto max_triangles = static_cast<uint32_t>(call.integer("max_triangles"));
    const size_t likely_clusters = primitive.triangle_count() / std::min(max_triangles, 72U) + 1;
    const sp::packed::Packable packable(call, primitive, likely_clusters);
    const Encoded encoded =
        encode(input->mesh(), packable.attributes(), input->box(), input->runs(), input->rounding(),
               {max_triangles, effort_of(call), packable.leaves_attributes()}, common::host_workshop);
    const uint32_t* params = encoded.params.words;
    const uint32_t clusters = params[sp::glsl::sp_compact_clusters];
    const double bound = input->report(call, params[sp::glsl::sp_compact_triangles], encoded.losses);
    const sp::Buffer stream = common::buffer_of(encoded.stream);

    input.reset();
    primitive.remove("POSITION");
    if (packable.leaves_attributes()) {
        primitive.remap(encoded.sources);
    }
    primitive.set_within_parts({SP_CLUSTERS, type_id, encoded.params, clusters, stream, 0, bound},
                               encoded.parts);
    if (!packable.attributes().empty()) {
        packable.set_packed(primitive, params[sp::glsl::sp_compact_vertices], clusters, stream,
                            encoded.attribute_bytes);
    }
}

} // namespace

SCENEPRESS_PLUGIN(plugin) {
    plugin.add(
        sp::Node{.name = "compact",
                 .doc = "Packs positions, topology and all attributes into clusters that suit mesh shaders.",
                 .params = with_precision(
                     {sp::integer("max_triangles", "96", 1, 128, "The most triangles in one cluster.")}),
                 .flags = SP_NODE_SAME_FOR_COPIES,
                 .forbids = "dgf,compact,packed",
                 .produces = "compact,packed",
                 .prepare = plan_precision,
                 .run_primitive = run});
}
