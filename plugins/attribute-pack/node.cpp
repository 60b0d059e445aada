#include "../common/host_workshop.hpp"
#include "pack.hpp"
#include "packable.hpp"

#include <scenepress/types/dgf.hpp>

namespace {

void run(const sp::PrimitiveCall& call, sp::Primitive& primitive) {
    auto clusters = primitive.find(SP_CLUSTERS);
    if (!clusters || !sp::dgf::is_type(clusters->type) || primitive.has(SP_PACKED)) {
        return;
    }
    const sp::packed::Packable packable(call, primitive, clusters->count);
    if (packable.attributes().empty()) {
        return;
    }
    const sp::packed::Packed packed = sp::packed::pack(clusters->params, clusters->buffer.as<std::byte>(),
                                                       packable.attributes(), common::host_workshop);
    clusters->buffer = common::buffer_of(packed.blocks);
    primitive.set_same_triangles(*clusters);
    packable.set_packed(primitive, primitive.vertex_count(), clusters->count,
                        common::buffer_of(packed.records), packed.bytes);
}

} // namespace

SCENEPRESS_PLUGIN(plugin) {
    plugin.add(
        sp::Node{.name = "attribute-pack",
                 .doc = "Stores each DGF block's attributes losslessly, in as few bits as that block needs.",
                 .flags = SP_NODE_KEEPS_POSITIONS | SP_NODE_SAME_FOR_COPIES,
                 .needs = "dgf",
                 .forbids = "packed",
                 .produces = "packed",
                 .run_primitive = run});
}
