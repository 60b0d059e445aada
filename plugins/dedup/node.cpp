#include "share.hpp"

#include <scenepress/sdk.hpp>

namespace {

std::optional<sp::Scene> run(const sp::Call& call, std::span<const sp::SceneView> inputs) {
    const sp::SceneView& input = inputs[0];
    std::vector<sp::Stream> streams;
    std::vector<size_t> starts;
    for (size_t i = 0; i < input.primitive_count(); ++i) {
        starts.push_back(streams.size());
        if (call.selected(input, i)) {
            std::ranges::move(input.primitive(i).streams(), std::back_inserter(streams));
        }
    }
    starts.push_back(streams.size());
    call.note("bytes of repeated streams are stored once", dedup::share_buffers(streams));

    sp::Scene output = sp::Scene::copy_of(input);
    sp::parallel_each(input.primitive_count(), [&](size_t i) {
        sp::Primitive primitive = sp::Primitive::copy_of(input.primitive(i));
        for (size_t s = starts[i]; s < starts[i + 1]; ++s) {
            primitive.set(streams[s]);
        }
        output.set_primitive(i, primitive);
    });
    return output;
}

} // namespace

SCENEPRESS_PLUGIN(plugin) {
    plugin.add({
        .name = "dedup",
        .doc = "Stores identical streams, and so identical primitives, once. Put it after the nodes that "
               "change geometry.",
        .flags = SP_NODE_KEEPS_POSITIONS,
        .run_scene = run,
    });
}
