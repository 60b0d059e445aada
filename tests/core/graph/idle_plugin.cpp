// For measuring the plugin boundary: a node that makes an encoder's calls, and does none of its work.
#include <scenepress/sdk.hpp>

namespace {

void idle(const sp::PrimitiveCall& call, sp::Primitive& primitive) {
    for (const sp::Stream& stream : primitive.streams()) {
        if (stream.is_attribute() && primitive.layout(stream.name).format.component_type == SP_FLOAT) {
            call.note("floats read", primitive.read<float>(stream.name).size());
        }
        primitive.set(stream);
    }
    call.measure("POSITION", 0, call.number("bound"), "units");
}

} // namespace

SCENEPRESS_PLUGIN(plugin) {
    plugin.add(sp::Node{.name = "idle",
                        .params = {sp::number("bound", "1", 0, 1, "")},
                        .flags = SP_NODE_KEEPS_POSITIONS,
                        .run_primitive = idle});
}
