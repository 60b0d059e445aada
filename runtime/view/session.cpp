#include "session.hpp"

#include "scenepress/graph/plan.hpp"
#include "scenepress/io/utf8.hpp"
#include "scenepress/runtime/compiler.hpp"

#include <glm/trigonometric.hpp>

#include <iostream>

namespace scenepress::view {
namespace {

DeviceOptions with_arguments(DeviceOptions options, const Arguments& arguments) {
    options.name = arguments.device;
    options.validate = arguments.validate;
    options.mesh_shaders = options.mesh_shaders && !arguments.no_mesh_shaders;
    return options;
}

} // namespace

Session::Session(const Arguments& arguments, DeviceOptions options)
    : device(with_arguments(std::move(options), arguments)),
      shaders(arguments.shaders.empty() ? default_shader_folder() : arguments.shaders,
              arguments.shaders.empty() ? Compiler(compile_glsl) : nullptr),
      pool_(arguments.pool) {
    load_plugins(registry, arguments.plugin_paths);
}

GpuScene Session::load(const std::filesystem::path& file) {
    GpuScene scene =
        pool_ ? GpuScene(device.gpu(), shaders, registry.types(), file, static_cast<uint64_t>(*pool_ * 1e6))
              : GpuScene(device.gpu(), shaders, registry.types(), file);
    if (pool_ && !scene.streaming()) {
        std::cerr
            << to_text(file)
            << ": it is loaded whole, since it has no levels of detail; `scenepress run lod` adds them\n";
    }
    for (const std::string& warning : scene.materials().warnings) {
        std::cerr << to_text(file) << ": " << warning << '\n';
    }
    return scene;
}

void Session::check_messages() {
    std::string all;
    for (const std::string& message : device.take_messages()) {
        all.append("\n") += message;
    }
    if (!all.empty()) {
        throw Error("Vulkan's validation layer found faults:" + all);
    }
}

void check_complete(const Renderer& renderer) {
    if (renderer.has_overflowed()) {
        throw Error("the picture needs more parts than one frame can list; raise --pixel-error");
    }
}

Camera choose_camera(const Arguments& arguments, const GpuScene& scene, const Box& box) {
    if (arguments.camera) {
        return scene.camera(*arguments.camera);
    }
    Camera camera = frame(box, aspect_of(arguments.size), arguments.angles);
    if (!arguments.eye.empty()) {
        camera.eye = {arguments.eye[0], arguments.eye[1], arguments.eye[2]};
        camera.field_of_view = glm::radians(60.0);
        camera.near_plane /= 10;
    }
    return camera;
}

} // namespace scenepress::view
