#include "../common/levels.hpp"

#include <scenepress/sdk.hpp>

namespace {

void run(const sp::PrimitiveCall& call, sp::Primitive& primitive) {
    primitive.decode();
    if (!call.flag("side_streams")) {
        common::keep_finest_level(primitive);
        for (const sp::Stream& stream : primitive.side_streams()) {
            primitive.remove(stream.name);
        }
    }
}

} // namespace

SCENEPRESS_PLUGIN(plugin) {
    plugin.add({
        .name = "decode",
        .doc = "Turns every encoded stream back into plain attributes and an index list.",
        .params = {sp::flag("side_streams", "true",
                            "Keep parts, the streams per part and blobs, which standard glTF cannot hold. "
                            "Without them, levels of detail give way to the finest.")},
        .flags = SP_NODE_DECODES | SP_NODE_SAME_FOR_COPIES,
        .run_primitive = run,
    });
}
