#include "window.hpp"

#include "scenepress/scene/error.hpp"

#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>

#include <algorithm>
#include <bit>
#include <cstdlib>

namespace scenepress::view {
namespace {

using namespace runtime;

std::string glfw_error() {
    const char* text = nullptr;
    glfwGetError(&text);
    return text ? text : "no reason given";
}

Owned<VkSemaphore> create_semaphore(VkDevice device) {
    return create(device, VkSemaphoreCreateInfo{.sType = VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO},
                  vkCreateSemaphore, vkDestroySemaphore);
}

VkSemaphoreSubmitInfo submit_info(VkSemaphore semaphore) {
    return {.sType = VK_STRUCTURE_TYPE_SEMAPHORE_SUBMIT_INFO,
            .semaphore = semaphore,
            .stageMask = VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT};
}

VkSurfaceFormatKHR srgb_format(VkPhysicalDevice device, VkSurfaceKHR surface) {
    for (const auto format :
         enumerate<VkSurfaceFormatKHR>(vkGetPhysicalDeviceSurfaceFormatsKHR, device, surface)) {
        if ((format.format == VK_FORMAT_B8G8R8A8_SRGB || format.format == VK_FORMAT_R8G8B8A8_SRGB) &&
            format.colorSpace == VK_COLOR_SPACE_SRGB_NONLINEAR_KHR) {
            return format;
        }
    }
    throw Error("cannot draw in the window: the display has no 8-bit sRGB format");
}

VkOffset3D far_corner(VkExtent2D size) {
    return {static_cast<int32_t>(size.width), static_cast<int32_t>(size.height), 1};
}

} // namespace

Window::Window(const std::string& title, VkExtent2D size, const std::string& advice) {
    // GLFW asks the drivers for their extensions before there is a Device.
    add_bundled_drivers();
    glfwInitVulkanLoader(vkGetInstanceProcAddr);
    // A vain try of Wayland prints an error of its own.
    if (!std::getenv("WAYLAND_DISPLAY") && glfwPlatformSupported(GLFW_PLATFORM_X11)) {
        glfwInitHint(GLFW_PLATFORM, GLFW_PLATFORM_X11);
    }
    if (!glfwInit()) {
        throw Error("there is no display to open a window on (" + glfw_error() + "); " + advice);
    }
    library_ = {nullptr, [](void*) { glfwTerminate(); }};
    glfwWindowHint(GLFW_CLIENT_API, GLFW_NO_API);
    GLFWwindow* window = glfwCreateWindow(static_cast<int>(size.width), static_cast<int>(size.height),
                                          title.c_str(), nullptr, nullptr);
    if (!window) {
        throw Error("cannot open a window (" + glfw_error() + "); " + advice);
    }
    handle_ = {window, glfwDestroyWindow};
}

VkExtent2D Window::size() const {
    int width = 0;
    int height = 0;
    glfwGetFramebufferSize(handle_, &width, &height);
    return {static_cast<uint32_t>(std::max(width, 1)), static_cast<uint32_t>(std::max(height, 1))};
}

DeviceOptions Window::device_options() const {
    uint32_t count = 0;
    const char** names = glfwGetRequiredInstanceExtensions(&count);
    if (!names) {
        throw Error("no Vulkan driver can draw in a window; install your GPU's driver, or Mesa's lavapipe");
    }
    return {.window_extensions = {names, names + count},
            .can_present = glfwGetPhysicalDevicePresentationSupport};
}

bool Window::poll(bool idle) const {
    (idle ? glfwWaitEvents : glfwPollEvents)();
    while (glfwGetWindowAttrib(handle_, GLFW_ICONIFIED) && !glfwWindowShouldClose(handle_)) {
        glfwWaitEvents();
    }
    return !glfwWindowShouldClose(handle_);
}

Swapchain::Swapchain(const Gpu& gpu, const Window& window) : gpu_(gpu), window_(window) {
    VkSurfaceKHR surface{};
    check(glfwCreateWindowSurface(gpu.instance, window.handle(), nullptr, &surface), "draw in the window");
    surface_ = {surface,
                [instance = gpu.instance](VkSurfaceKHR old) { vkDestroySurfaceKHR(instance, old, nullptr); }};
    for (Slot& slot : slots_) {
        slot.acquired = create_semaphore(gpu.device);
        slot.commands.emplace(gpu.device, gpu.queue_family);
    }
}

Swapchain::~Swapchain() {
    vkQueueWaitIdle(gpu_.queue);
}

void Swapchain::rebuild() {
    check(vkQueueWaitIdle(gpu_.queue), "resize the window");
    VkSurfaceCapabilitiesKHR limits{.currentTransform = VK_SURFACE_TRANSFORM_IDENTITY_BIT_KHR};
    check(vkGetPhysicalDeviceSurfaceCapabilitiesKHR(gpu_.physical_device, surface_, &limits),
          "draw in the window");
    if (!(limits.supportedUsageFlags & VK_IMAGE_USAGE_TRANSFER_DST_BIT)) {
        throw Error("cannot draw in the window: the display takes no copied pictures");
    }
    // The lowest bit is "opaque", where the display has that. The picture's alpha is 1 anyway.
    const auto alpha =
        static_cast<VkCompositeAlphaFlagBitsKHR>(1 << std::countr_zero(limits.supportedCompositeAlpha));
    const VkExtent2D wanted = window_.size();
    size_ = {std::clamp(wanted.width, limits.minImageExtent.width, limits.maxImageExtent.width),
             std::clamp(wanted.height, limits.minImageExtent.height, limits.maxImageExtent.height)};
    const VkSurfaceFormatKHR format = srgb_format(gpu_.physical_device, surface_);
    const VkSwapchainCreateInfoKHR info{.sType = VK_STRUCTURE_TYPE_SWAPCHAIN_CREATE_INFO_KHR,
                                        .surface = surface_,
                                        .minImageCount = limits.minImageCount,
                                        .imageFormat = format.format,
                                        .imageColorSpace = format.colorSpace,
                                        .imageExtent = size_,
                                        .imageArrayLayers = 1,
                                        .imageUsage = VK_IMAGE_USAGE_TRANSFER_DST_BIT,
                                        .preTransform = limits.currentTransform,
                                        .compositeAlpha = alpha,
                                        .presentMode = VK_PRESENT_MODE_FIFO_KHR,
                                        .clipped = VK_TRUE,
                                        .oldSwapchain = swapchain_};
    swapchain_ = create(gpu_.device, info, vkCreateSwapchainKHR, vkDestroySwapchainKHR);
    images_ = enumerate<VkImage>(vkGetSwapchainImagesKHR, gpu_.device, swapchain_.get());
    copied_.resize(images_.size());
    std::ranges::generate(copied_, [&] { return create_semaphore(gpu_.device); });
    stale_ = false;
}

void Swapchain::record_copy(VkCommandBuffer commands, const Canvas& canvas, VkImage target) const {
    VkImage source = canvas.image().handle;
    constexpr VkImageSubresourceLayers color{VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1};
    const VkImageBlit all{color, {{}, far_corner(canvas.size())}, color, {{}, far_corner(size_)}};
    transition(commands, source, VK_IMAGE_LAYOUT_ATTACHMENT_OPTIMAL, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL);
    transition(commands, target, VK_IMAGE_LAYOUT_UNDEFINED, VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL);
    vkCmdBlitImage(commands, source, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL, target,
                   VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL, 1, &all, VK_FILTER_NEAREST);
    transition(commands, source, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL, VK_IMAGE_LAYOUT_ATTACHMENT_OPTIMAL);
    transition(commands, target, VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL, VK_IMAGE_LAYOUT_PRESENT_SRC_KHR);
}

void Swapchain::present(const Canvas& canvas) {
    if (stale_ || !same_size(size_, window_.size())) {
        rebuild();
    }
    Slot& slot = slots_[frame_++ % slots_.size()];
    VkCommandBuffer commands = slot.commands->begin();
    const auto went_stale = [](VkResult result) {
        check(result == VK_ERROR_OUT_OF_DATE_KHR ? VK_SUCCESS : result, "draw in the window");
        return result == VK_ERROR_OUT_OF_DATE_KHR;
    };
    uint32_t index = 0;
    stale_ =
        went_stale(vkAcquireNextImageKHR(gpu_.device, swapchain_, UINT64_MAX, slot.acquired, {}, &index));
    if (stale_) {
        return;
    }
    record_copy(commands, canvas, images_[index]);
    VkSemaphore copied = copied_[index];
    slot.commands->submit(gpu_.queue, std::array{submit_info(slot.acquired)},
                          std::array{submit_info(copied)});

    VkSwapchainKHR swapchain = swapchain_;
    const VkPresentInfoKHR info{.sType = VK_STRUCTURE_TYPE_PRESENT_INFO_KHR,
                                .waitSemaphoreCount = 1,
                                .pWaitSemaphores = &copied,
                                .swapchainCount = 1,
                                .pSwapchains = &swapchain,
                                .pImageIndices = &index};
    stale_ = went_stale(vkQueuePresentKHR(gpu_.queue, &info));
}

} // namespace scenepress::view
