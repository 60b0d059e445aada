#include "../common/weld.hpp"

#include <scenepress/sdk.hpp>

namespace {

using namespace common;

void run(const sp::PrimitiveCall& call, sp::Primitive& primitive) {
    if (!is_indexed_mesh(primitive)) {
        return;
    }
    const size_t triangles = primitive.triangle_count();
    const size_t vertices = primitive.vertex_count();
    weld(primitive, call.flag("keep_degenerate") ? Degenerate::keep : Degenerate::drop);
    call.note("triangles with a repeated index dropped", triangles - primitive.triangle_count());
    call.note("duplicate or unused vertices removed", vertices - primitive.vertex_count());
}

} // namespace

SCENEPRESS_PLUGIN(plugin) {
    plugin.add({
        .name = "weld",
        .doc = "Merges vertices whose bytes are equal in every attribute and morph target, and drops unused "
               "ones.",
        .params = {sp::flag("keep_degenerate", "false", "Keep triangles that use one vertex twice.")},
        .flags = SP_NODE_KEEPS_POSITIONS | SP_NODE_SAME_FOR_COPIES,
        .forbids = "meshlets,dgf,compact,packed",
        .run_primitive = run,
    });
}
