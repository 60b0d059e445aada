#include "append.hpp"

namespace {

std::optional<sp::Scene> run(const sp::Call& call, std::span<const sp::SceneView> inputs) {
    sp::Scene merged = call.create_scene(merged_document(inputs));
    size_t primitives = 0;
    size_t views = 0;
    for (const sp::SceneView& input : inputs) {
        for (size_t i = 0; i < input.primitive_count(); ++i) {
            merged.set_primitive(primitives++, input.primitive(i));
        }
        for (size_t i = 0; i < input.view_count(); ++i) {
            merged.set_view(views++, input.view(i));
        }
    }
    return merged;
}

} // namespace

SCENEPRESS_PLUGIN(plugin) {
    plugin.add(sp::Node{
        .name = "merge",
        .doc = "Puts its inputs into one file, with their default scenes joined into one.",
        .flags = SP_NODE_WHOLE_SCENE,
        .min_inputs = 2,
        .max_inputs = UINT32_MAX,
        .run_scene = run,
    });
}
