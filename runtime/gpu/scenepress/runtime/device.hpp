// A Vulkan device for programs that have none of their own.
#pragma once

#include "scenepress/runtime/gpu.hpp"

#include <mutex>
#include <string>

namespace scenepress::runtime {

/// The features that a device needs, linked so that `core` can be VkDeviceCreateInfo::pNext.
struct RequiredFeatures {
    explicit RequiredFeatures(bool mesh_shaders);
    RequiredFeatures(const RequiredFeatures&) = delete;
    RequiredFeatures& operator=(const RequiredFeatures&) = delete;

    VkPhysicalDeviceFeatures2 core{};
    VkPhysicalDeviceVulkan11Features vulkan11{};
    VkPhysicalDeviceVulkan12Features vulkan12{};
    VkPhysicalDeviceVulkan13Features vulkan13{};
    VkPhysicalDeviceMeshShaderFeaturesEXT mesh{};
};

/// The loader does not look in a conda environment for its software driver and layers. A real GPU still wins.
/// A Device calls this itself.
void add_bundled_drivers();

struct DeviceOptions {
    /// Part of the device's name. By default, the best one that will do.
    std::string name;
    /// Turns on Vulkan's validation layer, with its synchronization checks.
    bool validate = false;
    /// Uses mesh shaders if the device has them.
    bool mesh_shaders = true;
    /// For a window: the instance extensions that it needs, and whether a queue family can present to it.
    std::vector<const char*> window_extensions;
    std::function<bool(VkInstance, VkPhysicalDevice, uint32_t)> can_present;
    /// Device extensions of your own, and a chain of their features. A device without them is passed over.
    std::vector<const char*> more_extensions;
    void* more_features = nullptr;
};

class Device {
public:
    /// Throws an Error that says why if no device will do.
    explicit Device(const DeviceOptions& options = {});
    Device(const Device&) = delete;
    Device& operator=(const Device&) = delete;

    const Gpu& gpu() const { return gpu_; }
    std::string name() const;

    /// A queue that runs beside the graphics queue, if the device has one. Otherwise that queue itself.
    VkQueue compute_queue() const { return compute_queue_; }
    uint32_t compute_family() const { return compute_family_; }

    /// The validation layer's warnings and errors since the last call.
    std::vector<std::string> take_messages();

private:
    void create_instance(const DeviceOptions& options);
    void create_messenger();
    void choose_device(const DeviceOptions& options);
    void create_device(const DeviceOptions& options);

    std::mutex mutex_;
    std::vector<std::string> messages_;
    Gpu gpu_;
    VkQueue compute_queue_{};
    uint32_t compute_family_ = 0;
    Owned<VkInstance> instance_;
    Owned<VkDebugUtilsMessengerEXT> messenger_;
    Owned<VkDevice> device_;
    Owned<VmaAllocator> allocator_;
};

} // namespace scenepress::runtime
