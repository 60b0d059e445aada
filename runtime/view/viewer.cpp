// The command that shows one file in a window, or two on either side of a split.
#include "controls.hpp"
#include "session.hpp"

#include "scenepress/io/utf8.hpp"
#include "scenepress/runtime/timer.hpp"
#include "scenepress/scene/error.hpp"

#include <deque>

namespace scenepress::view {
namespace {

/// The panel's layout, the statistics and occlusion culling each take a frame or two to catch up.
constexpr int settling_frames = 5;

/// One file, and the picture of it.
class Pane {
public:
    Pane(Session& session, const std::filesystem::path& file)
        : shaders_(session.shaders), scene_(session.load(file)), timer_(scene_.gpu()),
          name_(to_text(file.filename())) {}

    const GpuScene& scene() const { return scene_; }
    const Canvas& canvas() const { return *canvas_; }

    /// Once its last frame has finished.
    Readout readout() const {
        return {name_,
                scene_.triangle_count(),
                scene_.geometry_bytes(),
                scene_.materials().image_bytes(),
                renderer_ ? renderer_->statistics() : SpStatistics{},
                renderer_ ? timer_.milliseconds() : 0,
                scene_.levels().bytes() > 0,
                renderer_ && renderer_->has_overflowed(),
                scene_.streaming()};
    }

    void pose(VkCommandBuffer commands, Moment moment) {
        // The second file may lack the first one's animation.
        if (moment.animation >= scene_.rig().animations().size()) {
            moment = {};
        }
        if (moment.animation != moment_.animation || moment.seconds != moment_.seconds) {
            scene_.set_pose(commands, moment);
            moment_ = moment;
        }
    }

    /// Its last frame must have finished.
    void record(VkCommandBuffer commands, const Settings& settings, VkExtent2D size) {
        const View view = settings.navigator.camera().view(aspect_of(size));
        const bool is_new = prepare(settings.view, size);
        if (!settings.culling.frozen || !last_culled_) {
            last_culled_ = view;
        }
        Frame frame{.view = *last_culled_,
                    .targets = {canvas_->image().view},
                    .culling = settings.culling,
                    .pixel_error = settings.pixel_error};
        if (is_new && settings.culling.frozen) {
            // A new renderer has kept nothing. Its first frame finds the occluders, and its second uses them.
            frame.culling.frozen = false;
            renderer_->record(commands, frame);
            renderer_->record(commands, frame);
        }
        frame.view = view;
        frame.culling = settings.culling;
        frame.count_triangles = settings.show_panel;
        timer_.start(commands);
        renderer_->record(commands, frame);
        timer_.stop(commands);
        // A frozen frame wants nothing, and must keep what it has.
        if (!settings.culling.frozen) {
            scene_.stream(commands);
        }
    }

    bool is_loading() const { return scene_.streaming() && scene_.streaming()->is_loading; }

private:
    /// Returns whether the renderer is a new one.
    bool prepare(DebugView view, VkExtent2D size) {
        if (!canvas_ || !same_size(canvas_->size(), size)) {
            check(vkQueueWaitIdle(scene_.gpu().queue), "resize the window");
            canvas_.emplace(scene_.gpu(), size);
        }
        if (!renderer_ || view != view_) {
            view_ = view;
            renderer_.emplace(scene_, shaders_, size, RenderOptions{.view = view});
            return true;
        }
        if (!same_size(renderer_->size(), size)) {
            renderer_->resize(size);
        }
        return false;
    }

    ShaderCache& shaders_;
    GpuScene scene_;
    GpuTimer timer_;
    std::string name_;
    Moment moment_;
    DebugView view_{};
    std::optional<View> last_culled_;
    std::optional<Renderer> renderer_;
    std::optional<Canvas> canvas_;
};

/// Copies what is right of the split.
void overlay(VkCommandBuffer commands, const Canvas& from, const Canvas& to, float split) {
    const auto [width, height] = to.size();
    const auto left = static_cast<uint32_t>(std::lround(split * static_cast<float>(width)));
    if (left >= width) {
        return;
    }
    constexpr VkImageLayout drawing = VK_IMAGE_LAYOUT_ATTACHMENT_OPTIMAL;
    constexpr VkImageSubresourceLayers color{VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1};
    const VkOffset3D corner{static_cast<int32_t>(left), 0, 0};
    const VkImageCopy part{color, corner, color, corner, {width - left, height, 1}};
    transition(commands, from.image().handle, drawing, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL);
    transition(commands, to.image().handle, drawing, VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL);
    vkCmdCopyImage(commands, from.image().handle, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL, to.image().handle,
                   VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL, 1, &part);
    transition(commands, from.image().handle, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL, drawing);
    transition(commands, to.image().handle, VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL, drawing);
}

Settings first_settings(const Arguments& arguments, const GpuScene& scene) {
    const Box box = scene.box();
    const Camera camera = located([&] { return to_text(arguments.files[0]); },
                                  [&] { return choose_camera(arguments, scene, box); });
    Settings settings{.navigator = {camera, box},
                      .flying = !arguments.eye.empty(),
                      .view = arguments.view,
                      .pixel_error = arguments.pixel_error,
                      .playing = arguments.output.empty()};
    if (!scene.rig().animations().empty()) {
        settings.moment.animation = 0;
    }
    return settings;
}

/// Stays with one of the scene's cameras, unless the user has moved away from it.
void follow(const Camera& camera, Settings& settings) {
    if (settings.navigator.camera() == settings.home.camera()) {
        settings.navigator.set_camera(camera);
    }
    settings.home.set_camera(camera);
}

} // namespace

int show_window(const Arguments& arguments) {
    const Window window(to_text(arguments.files[0].filename()) + " - scenepress", arguments.size,
                        "`scenepress-view render FILE -o OUT.png` draws without one");
    Session session(arguments, window.device_options());
    const Gpu& gpu = session.device.gpu();
    std::deque<Pane> panes;
    for (const std::filesystem::path& file : arguments.files) {
        panes.emplace_back(session, file);
    }
    Pane& first = panes.front();
    Settings settings = first_settings(arguments, first.scene());
    const Controls controls(session.device, window);
    Swapchain swapchain(gpu, window);
    Commands commands(gpu.device, gpu.queue_family);

    const bool screenshot = !arguments.output.empty();
    std::vector<Readout> readouts(panes.size());
    for (int frames_left = settling_frames; window.poll(frames_left == 0);) {
        // One frame at a time keeps the picture close behind the mouse.
        VkCommandBuffer buffer = commands.begin();
        std::ranges::transform(panes, readouts.begin(), &Pane::readout);
        const bool busy = controls.update(settings, readouts, first.scene().rig().animations());
        const VkExtent2D size = window.size();
        for (Pane& pane : panes) {
            pane.pose(buffer, settings.moment);
        }
        if (arguments.camera) {
            follow(first.scene().camera(*arguments.camera), settings);
        }
        for (Pane& pane : panes) {
            pane.record(buffer, settings, size);
        }
        if (panes.size() > 1) {
            overlay(buffer, panes.back().canvas(), first.canvas(), settings.split);
        }
        controls.record(buffer, first.canvas());
        commands.submit(gpu.queue);
        swapchain.present(first.canvas());
        session.check_messages();

        const bool loading = !settings.culling.frozen && std::ranges::any_of(panes, &Pane::is_loading);
        frames_left =
            (busy && !screenshot) || loading || frames_left == 0 ? settling_frames : frames_left - 1;
        if (screenshot && frames_left == 0) {
            save_png(first.canvas().read(), arguments.output);
            break;
        }
    }
    return 0;
}

} // namespace scenepress::view
