// A desktop window, and the swapchain that shows pictures in it.
#pragma once

#include "scenepress/runtime/canvas.hpp"
#include "scenepress/runtime/device.hpp"

struct GLFWwindow;

namespace scenepress::view {

/// A program has one at a time.
class Window {
public:
    /// With no display, throws an Error that ends with `advice`.
    Window(const std::string& title, VkExtent2D size, const std::string& advice);

    GLFWwindow* handle() const { return handle_; }
    /// In pixels.
    VkExtent2D size() const;
    /// For a device that can present to it.
    runtime::DeviceOptions device_options() const;

    /// Handles events, sleeping until one comes if `idle`, and while minimized. False once it is closed.
    bool poll(bool idle = false) const;

private:
    std::shared_ptr<void> library_;
    runtime::Owned<GLFWwindow*> handle_;
};

class Swapchain {
public:
    Swapchain(const runtime::Gpu& gpu, const Window& window);
    /// Waits for the queue, so that the pictures shown may be destroyed afterwards.
    ~Swapchain();
    Swapchain(const Swapchain&) = delete;
    Swapchain& operator=(const Swapchain&) = delete;

    /// Shows the canvas as the queue's earlier commands leave it. Waits only for the last picture but one.
    void present(const runtime::Canvas& canvas);

private:
    struct Slot {
        runtime::Owned<VkSemaphore> acquired;
        std::optional<runtime::Commands> commands;
    };

    void rebuild();
    void record_copy(VkCommandBuffer commands, const runtime::Canvas& canvas, VkImage target) const;

    runtime::Gpu gpu_;
    const Window& window_;
    runtime::Owned<VkSurfaceKHR> surface_;
    runtime::Owned<VkSwapchainKHR> swapchain_;
    VkExtent2D size_{};
    bool stale_ = true;
    std::vector<VkImage> images_;
    /// One for each image: only acquiring it again proves that its last presentation is done with this.
    std::vector<runtime::Owned<VkSemaphore>> copied_;
    std::array<Slot, 2> slots_;
    size_t frame_ = 0;
};

inline bool same_size(VkExtent2D a, VkExtent2D b) {
    return a.width == b.width && a.height == b.height;
}

} // namespace scenepress::view
