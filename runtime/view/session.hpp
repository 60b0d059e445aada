// What the commands of scenepress-view share.
#pragma once

#include "scenepress/host/registry.hpp"
#include "scenepress/runtime/device.hpp"
#include "scenepress/runtime/renderer.hpp"

namespace scenepress::view {

using namespace runtime;

/// The command line. main.cpp says what each member means.
struct Arguments {
    /// As `main` got it.
    char** command_line = nullptr;

    std::vector<std::filesystem::path> files;
    std::filesystem::path output;
    std::vector<std::filesystem::path> plugin_paths;
    std::string device;
    bool validate = false;
    bool no_mesh_shaders = false;
    std::filesystem::path shaders;
    float pixel_error = 1;
    /// In millions of bytes.
    std::optional<double> pool;

    VkExtent2D size{};
    uint32_t supersample = 2;
    DebugView view = DebugView::shaded;
    bool no_culling = false;
    std::filesystem::path frame_like;
    std::optional<size_t> camera;
    Angles angles;
    std::vector<double> eye;
    std::optional<size_t> animation;
    std::optional<double> time;

    int gain = 16;
    std::optional<double> min_psnr;
    bool json = false;
    uint32_t frames = 240;
    uint32_t copies = 1;
};

class Session {
public:
    explicit Session(const Arguments& arguments, DeviceOptions options = {});

    /// Through a pool, if the arguments ask for one. Prints the scene's warnings.
    GpuScene load(const std::filesystem::path& file);
    /// Throws if the validation layer has said anything.
    void check_messages();

    Registry registry;
    Device device;
    ShaderCache shaders;

private:
    std::optional<double> pool_;
};

/// The camera that the arguments ask for.
Camera choose_camera(const Arguments& arguments, const GpuScene& scene, const Box& box);

/// Throws an Error if the renderer's last frame had to leave out some of its cut.
void check_complete(const Renderer& renderer);

inline double aspect_of(VkExtent2D size) {
    return static_cast<double>(size.width) / size.height;
}

// Each returns the exit status.
int render(const Arguments& arguments);
int diff(const Arguments& arguments);
int build_shaders(const Arguments& arguments);
int bench(const Arguments& arguments);
int flight(const Arguments& arguments);
/// In scenepress-view, it starts scenepress-window. There, it shows the window.
int show_window(const Arguments& arguments);

} // namespace scenepress::view
