// The commands that draw without a window.
#include "session.hpp"

#include "scenepress/io/utf8.hpp"
#include "scenepress/runtime/canvas.hpp"
#include "scenepress/runtime/compiler.hpp"
#include "scenepress/scene/error.hpp"

#include <cmath>
#include <iomanip>
#include <iostream>

namespace scenepress::view {
namespace {

template <class Work>
auto in_file(const std::filesystem::path& file, const Work& work) {
    return located([&] { return to_text(file); }, work);
}

GpuScene load_posed(Session& session, const Arguments& arguments, const std::filesystem::path& file) {
    GpuScene scene = session.load(file);
    if (arguments.time || arguments.animation) {
        const Moment moment{arguments.animation.value_or(0), arguments.time.value_or(0)};
        in_file(file, [&] {
            run_now(scene.gpu(), [&](VkCommandBuffer commands) { scene.set_pose(commands, moment); });
        });
    }
    return scene;
}

/// Frames `scene`, which is `file`, unless the arguments name another.
Camera camera_for(Session& session, const Arguments& arguments, const GpuScene& scene,
                  const std::filesystem::path& file) {
    if (arguments.frame_like.empty()) {
        return in_file(file, [&] { return choose_camera(arguments, scene, scene.box()); });
    }
    const GpuScene other = load_posed(session, arguments, arguments.frame_like);
    return in_file(arguments.frame_like, [&] { return choose_camera(arguments, other, other.box()); });
}

Image picture(Session& session, const Arguments& arguments, GpuScene& scene, const Camera& camera) {
    const VkExtent2D size{arguments.size.width * arguments.supersample,
                          arguments.size.height * arguments.supersample};
    const Renderer renderer(scene, session.shaders, size, {.view = arguments.view});
    const Canvas canvas(scene.gpu(), size);
    // A single frame has no earlier one to find occluders with.
    const Frame frame{.view = camera.view(aspect_of(size)),
                      .culling = {!arguments.no_culling, false},
                      .pixel_error = arguments.pixel_error * static_cast<float>(arguments.supersample)};
    canvas.draw(renderer, frame);
    if (scene.streaming()) {
        scene.settle();
        canvas.draw(renderer, frame);
        if (scene.streaming()->is_short) {
            std::cerr
                << "the pool is too small for this view, so the picture is coarser than --pixel-error\n";
        }
    }
    check_complete(renderer);
    session.check_messages();
    return shrink(canvas.read(), arguments.supersample);
}

} // namespace

int render(const Arguments& arguments) {
    Session session(arguments);
    GpuScene scene = load_posed(session, arguments, arguments.files[0]);
    save_png(picture(session, arguments, scene, camera_for(session, arguments, scene, arguments.files[0])),
             arguments.output);
    return 0;
}

int diff(const Arguments& arguments) {
    Session session(arguments);
    std::optional<Camera> camera;
    std::vector<Image> pictures;
    for (const std::filesystem::path& file : arguments.files) {
        GpuScene scene = load_posed(session, arguments, file);
        camera = camera ? *camera : camera_for(session, arguments, scene, file);
        pictures.push_back(picture(session, arguments, scene, *camera));
    }
    if (!arguments.output.empty()) {
        save_png(comparison(pictures[0], pictures[1], arguments.gain), arguments.output);
    }
    const double decibels = psnr(pictures[0], pictures[1]);
    std::cout << std::fixed << std::setprecision(2) << "PSNR " << decibels << " dB"
              << (std::isinf(decibels) ? ": the pictures are identical\n" : "\n");
    if (decibels < arguments.min_psnr.value_or(0)) {
        std::cerr << "the pictures differ by more than --min-psnr " << *arguments.min_psnr << " allows\n";
        return 1;
    }
    return 0;
}

int build_shaders(const Arguments& arguments) {
    Session session(arguments);
    ShaderCache shaders(arguments.output, compile_glsl, ShaderCache::Saving::required);
    Gpu gpu = session.device.gpu();
    if (!gpu.mesh_shaders) {
        std::cerr << "building only the shaders for devices without mesh shaders, as this one is\n";
    }
    for (const bool mesh_shaders : {gpu.mesh_shaders, false}) {
        gpu.mesh_shaders = mesh_shaders;
        for (const std::filesystem::path& file : arguments.files) {
            const GpuScene scene(gpu, shaders, session.registry.types(), file);
            const Renderer renderer(scene, shaders, {1, 1}, {.view = arguments.view});
        }
    }
    session.check_messages();
    return 0;
}

} // namespace scenepress::view
