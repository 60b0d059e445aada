// A device's limits, and what the runtime makes of them. All but `limits_of` are plain functions of the
// numbers.
#pragma once

#include "scenepress/runtime/gpu.hpp"

#include <string>

namespace scenepress::runtime {

/// The structs' pNext are null.
struct Limits {
    VkPhysicalDeviceLimits core{};
    VkPhysicalDeviceVulkan11Properties vulkan11{};
    VkPhysicalDeviceVulkan13Properties vulkan13{};
    /// Zeros on a device without mesh shaders.
    VkPhysicalDeviceMeshShaderPropertiesEXT mesh{};
};

/// The device must have Vulkan 1.3, and with `mesh_shaders` it must support VK_EXT_mesh_shader.
Limits limits_of(VkPhysicalDevice device, bool mesh_shaders = false);

/// What keeps a device from running the runtime's compute shaders, and if asked its task and mesh shaders, as
/// "lacks ...". Empty if nothing does.
std::string shortfall(const Limits& limits, bool mesh_shaders);

/// Throws an Error if the device has a `shortfall`. A `Device` never has.
void check_limits(const Gpu& gpu);

/// How a stage that includes lanes.glsl is launched.
struct Subgroups {
    /// The size to require of the driver, or 0 where it takes no orders.
    uint32_t required = 0;
    /// The size, if the workgroup is sure to be cut into full subgroups of it. Otherwise 0.
    uint32_t full = 0;

    bool operator==(const Subgroups&) const = default;
};

/// The nearest that the device comes to one subgroup for each workgroup of `lanes`.
Subgroups choose_subgroups(const Limits& limits, VkShaderStageFlagBits stage, uint32_t lanes);

/// Throws an Error unless a mesh workgroup can write so many vertices, each with `locations` outputs of which
/// the position is one, beside a task payload.
void check_mesh_outputs(const Limits& limits, uint32_t vertices, uint32_t locations, uint32_t payload_bytes);

/// Throws an Error, which says that it cannot `action`, if one allocation cannot have so many bytes.
void check_allocation(const Limits& limits, VkDeviceSize bytes, const std::string& action);

} // namespace scenepress::runtime
