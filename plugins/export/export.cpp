#include <scenepress/sdk.hpp>

namespace {

std::optional<sp::Scene> run(const sp::Call& call, std::span<const sp::SceneView> inputs) {
    call.write_scene(inputs[0], call.text("path"), call.text("dialect"));
    return std::nullopt;
}

} // namespace

SCENEPRESS_PLUGIN(plugin) {
    plugin.add(sp::Node{
        .name = "export",
        .doc = "Writes the scene as glTF, and passes it on.",
        .params = {sp::param("path", SP_PARAM_OUTPUT_PATH, nullptr, "The .glb or .gltf file to write."),
                   sp::choice("dialect", "scenepress", "scenepress,gct",
                              "How encoded streams are described.")},
        .flags = SP_NODE_WHOLE_SCENE,
        .run_scene = run,
    });
}
