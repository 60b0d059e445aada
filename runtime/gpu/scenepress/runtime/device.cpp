#include "scenepress/runtime/device.hpp"

#include "scenepress/io/utf8.hpp"
#include "scenepress/runtime/limits.hpp"
#include "scenepress/scene/error.hpp"

#include <boost/nowide/cstdlib.hpp>
#include <vma/vk_mem_alloc.h>

#include <algorithm>
#include <array>
#include <optional>
#include <utility>

namespace scenepress::runtime {
namespace {

struct Feature {
    const char* name;
    VkBool32* flag;
};

std::vector<Feature> needed(RequiredFeatures& all) {
#define FEATURE(group, name)                                                                                 \
    Feature {                                                                                                \
        #name, &all.group.name                                                                               \
    }
    return {FEATURE(core.features, drawIndirectFirstInstance),
            FEATURE(core.features, fullDrawIndexUint32),
            FEATURE(core.features, multiDrawIndirect),
            FEATURE(core.features, samplerAnisotropy),
            FEATURE(core.features, shaderInt64),
            FEATURE(core.features, shaderSampledImageArrayDynamicIndexing),
            FEATURE(core.features, vertexPipelineStoresAndAtomics),
            FEATURE(vulkan11, shaderDrawParameters),
            FEATURE(vulkan12, bufferDeviceAddress),
            FEATURE(vulkan12, runtimeDescriptorArray),
            FEATURE(vulkan12, scalarBlockLayout),
            FEATURE(vulkan12, shaderSampledImageArrayNonUniformIndexing),
            FEATURE(vulkan12, timelineSemaphore),
            FEATURE(vulkan13, computeFullSubgroups),
            FEATURE(vulkan13, dynamicRendering),
            FEATURE(vulkan13, maintenance4),
            FEATURE(vulkan13, shaderDemoteToHelperInvocation),
            FEATURE(vulkan13, subgroupSizeControl),
            FEATURE(vulkan13, synchronization2)};
#undef FEATURE
}

bool has_extension(VkPhysicalDevice device, std::string_view name) {
    return std::ranges::any_of(
        enumerate<VkExtensionProperties>(vkEnumerateDeviceExtensionProperties, device, nullptr),
        [&](const VkExtensionProperties& entry) { return entry.extensionName == name; });
}

bool has_mesh_shaders(VkPhysicalDevice device) {
    if (!has_extension(device, VK_EXT_MESH_SHADER_EXTENSION_NAME)) {
        return false;
    }
    RequiredFeatures features(true);
    vkGetPhysicalDeviceFeatures2(device, &features.core);
    return features.mesh.taskShader && features.mesh.meshShader && shortfall(limits_of(device), true).empty();
}

template <class Accept>
std::optional<uint32_t> find_family(VkPhysicalDevice device, const Accept& accept) {
    const auto families =
        enumerate<VkQueueFamilyProperties>(vkGetPhysicalDeviceQueueFamilyProperties, device);
    for (uint32_t i = 0; i < families.size(); ++i) {
        if ((families[i].queueFlags & VK_QUEUE_COMPUTE_BIT) &&
            accept(i, (families[i].queueFlags & VK_QUEUE_GRAPHICS_BIT) != 0)) {
            return i;
        }
    }
    return std::nullopt;
}

std::optional<uint32_t> graphics_family(VkInstance instance, VkPhysicalDevice device,
                                        const DeviceOptions& options) {
    return find_family(device, [&](uint32_t family, bool graphics) {
        return graphics && (!options.can_present || options.can_present(instance, device, family));
    });
}

/// Empty if the device will do.
std::string objection(VkInstance instance, VkPhysicalDevice device, const DeviceOptions& options) {
    const VkPhysicalDeviceProperties properties = device_properties(device);
    if (lower_case(properties.deviceName).find(lower_case(options.name)) == std::string::npos) {
        return "is not named `" + options.name + "`";
    }
    if (properties.apiVersion < VK_API_VERSION_1_3) {
        return "lacks Vulkan 1.3";
    }
    RequiredFeatures features(false);
    vkGetPhysicalDeviceFeatures2(device, &features.core);
    for (const Feature& feature : needed(features)) {
        if (!*feature.flag) {
            return std::string("lacks ") + feature.name;
        }
    }
    for (const char* extension : options.more_extensions) {
        if (!has_extension(device, extension)) {
            return std::string("lacks ") + extension;
        }
    }
    if (std::string reason = shortfall(limits_of(device), false); !reason.empty()) {
        return reason;
    }
    return graphics_family(instance, device, options) ? "" : "has no queue that can draw here";
}

int merit(VkPhysicalDevice device) {
    switch (device_properties(device).deviceType) {
    case VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU:
        return 2;
    case VK_PHYSICAL_DEVICE_TYPE_CPU:
        return 0;
    default:
        return 1;
    }
}

} // namespace

void add_bundled_drivers() {
    for (const auto& [variable, folder] : {std::pair{"VK_ADD_DRIVER_FILES", VULKAN_DATA_DIR "/icd.d"},
                                           {"VK_ADD_LAYER_PATH", VULKAN_DATA_DIR "/explicit_layer.d"}}) {
        boost::nowide::setenv(variable, folder, 0);
    }
}

RequiredFeatures::RequiredFeatures(bool mesh_shaders) {
    core = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2, .pNext = &vulkan11};
    vulkan11 = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_FEATURES, .pNext = &vulkan12};
    vulkan12 = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES, .pNext = &vulkan13};
    vulkan13 = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES,
                .pNext = mesh_shaders ? &mesh : nullptr};
    mesh = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MESH_SHADER_FEATURES_EXT,
            .taskShader = VK_TRUE,
            .meshShader = VK_TRUE};
    for (const Feature& feature : needed(*this)) {
        *feature.flag = VK_TRUE;
    }
}

Device::Device(const DeviceOptions& options) {
    add_bundled_drivers();
    create_instance(options);
    if (options.validate) {
        create_messenger();
    }
    choose_device(options);
    create_device(options);

    const VmaAllocatorCreateInfo info{.flags = VMA_ALLOCATOR_CREATE_BUFFER_DEVICE_ADDRESS_BIT,
                                      .physicalDevice = gpu_.physical_device,
                                      .device = gpu_.device,
                                      .instance = gpu_.instance,
                                      .vulkanApiVersion = VK_API_VERSION_1_3};
    check(vmaCreateAllocator(&info, &gpu_.allocator), "create a memory allocator");
    allocator_ = {gpu_.allocator, vmaDestroyAllocator};
}

std::string Device::name() const {
    return device_properties(gpu_.physical_device).deviceName;
}

std::vector<std::string> Device::take_messages() {
    const std::scoped_lock lock(mutex_);
    return std::exchange(messages_, {});
}

void Device::create_instance(const DeviceOptions& options) {
    const char* layer = "VK_LAYER_KHRONOS_validation";
    const VkBool32 on = VK_TRUE;
    // The second counts what shaders do through descriptors.
    const std::array<VkLayerSettingEXT, 2> checks{
        {{layer, "validate_sync", VK_LAYER_SETTING_TYPE_BOOL32_EXT, 1, &on},
         {layer, "syncval_shader_accesses_heuristic", VK_LAYER_SETTING_TYPE_BOOL32_EXT, 1, &on}}};
    const VkLayerSettingsCreateInfoEXT settings{.sType = VK_STRUCTURE_TYPE_LAYER_SETTINGS_CREATE_INFO_EXT,
                                                .settingCount = checks.size(),
                                                .pSettings = checks.data()};
    std::vector<const char*> extensions = options.window_extensions;
    if (options.validate) {
        extensions.insert(extensions.end(),
                          {VK_EXT_DEBUG_UTILS_EXTENSION_NAME, VK_EXT_LAYER_SETTINGS_EXTENSION_NAME});
    }
    const VkApplicationInfo application{.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                        .pEngineName = "scenepress",
                                        .apiVersion = VK_API_VERSION_1_3};
    const VkInstanceCreateInfo info{.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                    .pNext = options.validate ? &settings : nullptr,
                                    .pApplicationInfo = &application,
                                    .enabledLayerCount = options.validate ? 1U : 0U,
                                    .ppEnabledLayerNames = &layer,
                                    .enabledExtensionCount = static_cast<uint32_t>(extensions.size()),
                                    .ppEnabledExtensionNames = extensions.data()};
    check(vkCreateInstance(&info, nullptr, &gpu_.instance), "start Vulkan");
    instance_ = {gpu_.instance, [](VkInstance old) { vkDestroyInstance(old, nullptr); }};
}

void Device::create_messenger() {
    const auto keep = [](VkDebugUtilsMessageSeverityFlagBitsEXT, VkDebugUtilsMessageTypeFlagsEXT,
                         const VkDebugUtilsMessengerCallbackDataEXT* data, void* context) -> VkBool32 {
        auto& self = *static_cast<Device*>(context);
        const std::scoped_lock lock(self.mutex_);
        self.messages_.emplace_back(data->pMessage);
        return VK_FALSE;
    };
    const VkDebugUtilsMessengerCreateInfoEXT info{
        .sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_MESSENGER_CREATE_INFO_EXT,
        .messageSeverity =
            VK_DEBUG_UTILS_MESSAGE_SEVERITY_WARNING_BIT_EXT | VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT,
        .messageType =
            VK_DEBUG_UTILS_MESSAGE_TYPE_VALIDATION_BIT_EXT | VK_DEBUG_UTILS_MESSAGE_TYPE_PERFORMANCE_BIT_EXT,
        .pfnUserCallback = keep,
        .pUserData = this};
    const auto make = reinterpret_cast<PFN_vkCreateDebugUtilsMessengerEXT>(
        vkGetInstanceProcAddr(gpu_.instance, "vkCreateDebugUtilsMessengerEXT"));
    const auto destroy = reinterpret_cast<PFN_vkDestroyDebugUtilsMessengerEXT>(
        vkGetInstanceProcAddr(gpu_.instance, "vkDestroyDebugUtilsMessengerEXT"));
    VkDebugUtilsMessengerEXT messenger{};
    check(make(gpu_.instance, &info, nullptr, &messenger), "listen to the validation layer");
    messenger_ = {messenger,
                  [instance = gpu_.instance, destroy](auto old) { destroy(instance, old, nullptr); }};
}

void Device::choose_device(const DeviceOptions& options) {
    auto devices = enumerate<VkPhysicalDevice>(vkEnumeratePhysicalDevices, gpu_.instance);
    std::ranges::stable_sort(devices, std::greater(), merit);
    std::string reasons;
    for (VkPhysicalDevice device : devices) {
        const std::string reason = objection(gpu_.instance, device, options);
        if (reason.empty()) {
            gpu_.physical_device = device;
            return;
        }
        reasons +=
            std::string(reasons.empty() ? "" : "; ") + device_properties(device).deviceName + " " + reason;
    }
    throw Error(
        "no usable Vulkan device: " +
        (devices.empty() ? "none was found; install your GPU's driver, or Mesa's lavapipe" : reasons));
}

void Device::create_device(const DeviceOptions& options) {
    VkPhysicalDevice physical = gpu_.physical_device;
    VkPhysicalDeviceFeatures supported{};
    vkGetPhysicalDeviceFeatures(physical, &supported);
    gpu_.bc_textures = supported.textureCompressionBC;
    gpu_.mesh_shaders = options.mesh_shaders && has_mesh_shaders(physical);
    gpu_.queue_family = *graphics_family(gpu_.instance, physical, options);
    compute_family_ =
        find_family(physical, [](uint32_t, bool graphics) { return !graphics; }).value_or(gpu_.queue_family);

    RequiredFeatures features(gpu_.mesh_shaders);
    features.core.features.textureCompressionBC = gpu_.bc_textures;
    (gpu_.mesh_shaders ? features.mesh.pNext : features.vulkan13.pNext) = options.more_features;
    std::vector<const char*> extensions = options.more_extensions;
    if (gpu_.mesh_shaders) {
        extensions.push_back(VK_EXT_MESH_SHADER_EXTENSION_NAME);
    }
    if (options.can_present) {
        extensions.push_back(VK_KHR_SWAPCHAIN_EXTENSION_NAME);
    }
    const float priority = 1;
    std::vector<VkDeviceQueueCreateInfo> queues;
    for (const uint32_t family : {gpu_.queue_family, compute_family_}) {
        queues.push_back({.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                          .queueFamilyIndex = family,
                          .queueCount = 1,
                          .pQueuePriorities = &priority});
    }
    const VkDeviceCreateInfo info{.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                  .pNext = &features.core,
                                  .queueCreateInfoCount = compute_family_ == gpu_.queue_family ? 1U : 2U,
                                  .pQueueCreateInfos = queues.data(),
                                  .enabledExtensionCount = static_cast<uint32_t>(extensions.size()),
                                  .ppEnabledExtensionNames = extensions.data()};
    check(vkCreateDevice(physical, &info, nullptr, &gpu_.device), "create a Vulkan device");
    device_ = {gpu_.device, [](VkDevice old) { vkDestroyDevice(old, nullptr); }};
    vkGetDeviceQueue(gpu_.device, gpu_.queue_family, 0, &gpu_.queue);
    vkGetDeviceQueue(gpu_.device, compute_family_, 0, &compute_queue_);
}

} // namespace scenepress::runtime
