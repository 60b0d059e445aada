// A swarm of butterflies, in a window or timed without one.
#include "model.hpp"
#include "swarm.hpp"

#include "scenepress/graph/plan.hpp"
#include "scenepress/io/utf8.hpp"
#include "scenepress/runtime/compiler.hpp"
#ifdef SCENEPRESS_VIEWER
#include "window.hpp"
#endif

#include <CLI/CLI.hpp>

#include <chrono>
#include <iomanip>
#include <iostream>

namespace butterflies {
namespace {

using namespace scenepress;
using Clock = std::chrono::steady_clock;

struct Arguments {
    uint32_t count = 250000;
    uint32_t frames = 600;
    uint32_t height = 1080;
    Viewpoint viewpoint = Viewpoint::inside;
    std::filesystem::path output;
    std::string device;
    bool validate = false;

    VkExtent2D size() const { return {height * 16 / 9, height}; }
};

/// Returns the seconds since `start`, and sets it to now.
float lap(Clock::time_point& start) {
    const Clock::time_point old = std::exchange(start, Clock::now());
    return std::chrono::duration<float>(start - old).count();
}

void with_swarm(const Arguments& arguments, DeviceOptions options,
                const std::function<void(const Device&, const GpuScene&, Swarm&)>& use) {
    Registry registry;
    load_plugins(registry);
    options.name = arguments.device;
    options.validate = arguments.validate;
    Device device(options);
    ShaderCache shaders(default_shader_folder(), compile_glsl);
    const GpuScene model(device.gpu(), shaders, registry.types(), make_model(registry));
    Swarm swarm(device, shaders, model, arguments.count, arguments.size());
    use(device, model, swarm);
    if (const std::vector<std::string> messages = device.take_messages(); !messages.empty()) {
        throw Error("Vulkan's validation layer found faults:\n" + messages.front());
    }
}

void measure(const Arguments& arguments) {
    with_swarm(arguments, {}, [&](const Device& device, const GpuScene& model, Swarm& swarm) {
        constexpr float step = 1.0F / 60;
        const Camera camera = swarm.camera(arguments.viewpoint);
        // Drivers finish compiling at the first draw.
        swarm.advance(step, camera, true);
        swarm.finish();
        const uint32_t triangles = model.geometry().primitives[0].triangle_count();
        const uint64_t in_view = swarm.renderer().statistics().triangles / triangles;

        Clock::time_point start = Clock::now();
        for (uint32_t i = 0; i < arguments.frames; ++i) {
            swarm.advance(step, camera);
        }
        swarm.finish();
        const double seconds = lap(start) / static_cast<double>(arguments.frames);
        save_png(swarm.canvas().read(), arguments.output);
        std::cout << device.name() << ", " << arguments.size().width << "x" << arguments.height << "\n"
                  << arguments.count << " butterflies of " << triangles << " triangles, " << in_view
                  << " in view\n"
                  << std::fixed << std::setprecision(2) << seconds * 1000 << " ms a frame, "
                  << std::setprecision(1) << 1 / seconds << " frames a second\n";
    });
}

void show([[maybe_unused]] const Arguments& arguments) {
    const std::string advice = "`-o OUT.png` flies the swarm without one";
#ifdef SCENEPRESS_VIEWER
    const view::Window window("Butterflies", arguments.size(), advice);
    with_swarm(arguments, window.device_options(), [&](const Device& device, const GpuScene&, Swarm& swarm) {
        view::Swapchain swapchain(device.gpu(), window);
        for (Clock::time_point last = Clock::now(); window.poll();) {
            swarm.advance(std::min(lap(last), 0.1F), swarm.camera(arguments.viewpoint));
            swapchain.present(swarm.canvas());
        }
    });
#else
    throw Error("this build has no window (SCENEPRESS_VIEWER is off); " + advice);
#endif
}

int run(int argc, char** argv) {
    Arguments arguments;
    CLI::App app("Flies a swarm of compressed butterflies.", "scenepress-butterflies");
    app.option_defaults()->always_capture_default();
    app.add_option("--count", arguments.count, "Butterflies")->check(CLI::Range(1, 16000000));
    app.add_option("--height", arguments.height, "Of the 16:9 picture, in pixels")
        ->check(CLI::Range(9, 4320));
    app.add_flag_callback(
        "--outside", [&] { arguments.viewpoint = Viewpoint::outside; },
        "Look from where the whole swarm is in view");
    auto* output = app.add_option("-o,--output", arguments.output,
                                  "Open no window: time the frames, and save the last as a PNG file");
    output->check([](const std::string& name) {
        return lower_case(name).ends_with(".png") ? "" : "the name must end in .png";
    });
    app.add_option("--frames", arguments.frames, "How many to time")
        ->check(CLI::Range(1, 1000000))
        ->needs(output);
    app.add_option("--device", arguments.device, "Use the Vulkan device whose name contains this");
    app.add_flag("--validate", arguments.validate, "Fail on any message from Vulkan's validation layer");
    try {
        app.parse(argc, app.ensure_utf8(argv));
    } catch (const CLI::ParseError& error) {
        return app.exit(error) == 0 ? 0 : 2;
    }
    arguments.output.empty() ? show(arguments) : measure(arguments);
    return 0;
}

} // namespace
} // namespace butterflies

int main(int argc, char** argv) {
    try {
        return butterflies::run(argc, argv);
    } catch (const std::exception& error) {
        std::cerr << error.what() << '\n';
        return 1;
    }
}
