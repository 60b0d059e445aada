#include <scenepress/sdk.hpp>

#include <cctype>

namespace {

bool is_gltf(std::string path) {
    std::ranges::transform(path, path.begin(), [](unsigned char c) { return std::tolower(c); });
    return path.ends_with(".gltf") || path.ends_with(".glb");
}

std::optional<sp::Scene> run(const sp::Call& call, std::span<const sp::SceneView>) {
    const std::string path = call.text("path");
    if (is_gltf(path) && (call.has("scale") || call.has("up"))) {
        throw sp::Error(path +
                        ": `scale` and `up` are for other formats; glTF is always in metres with Y up");
    }
    return call.read_scene(path, call.text("root"));
}

} // namespace

SCENEPRESS_PLUGIN(plugin) {
    plugin.add(sp::Node{
        .name = "import",
        .doc = "Reads glTF, or any format that a plugin has a reader for.",
        .params = {sp::param("path", SP_PARAM_INPUT_PATH, nullptr, "The file to read."),
                   sp::param("root", SP_PARAM_PATH, nullptr, "One more folder that the file may refer into."),
                   sp::number("scale", nullptr, 1e-12, 1e12,
                              "Metres per unit, in place of what the file says. Not for glTF."),
                   sp::choice("up", nullptr, "x,y,z,-x,-y,-z",
                              "The up axis, in place of what the file says. Not for glTF.")},
        .flags = SP_NODE_WHOLE_SCENE,
        .min_inputs = 0,
        .max_inputs = 0,
        .run_scene = run,
    });
}
