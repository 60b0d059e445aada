#include "scenepress/runtime/limits.hpp"

#include "scenepress/runtime/records.hpp"
#include "scenepress/scene/error.hpp"

#include <algorithm>

namespace scenepress::runtime {

Limits limits_of(VkPhysicalDevice device, bool mesh_shaders) {
    Limits limits;
    limits.mesh.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MESH_SHADER_PROPERTIES_EXT;
    limits.vulkan13.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_PROPERTIES;
    limits.vulkan13.pNext = mesh_shaders ? &limits.mesh : nullptr;
    limits.vulkan11.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_PROPERTIES;
    limits.vulkan11.pNext = &limits.vulkan13;
    VkPhysicalDeviceProperties2 all{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2,
                                    .pNext = &limits.vulkan11};
    vkGetPhysicalDeviceProperties2(device, &all);
    limits.core = all.properties.limits;
    limits.vulkan11.pNext = limits.vulkan13.pNext = nullptr;
    return limits;
}

// Vulkan's least limits cover all else that the shaders need.
std::string shortfall(const Limits& limits, bool mesh_shaders) {
    const auto has_all = [](VkFlags flags, VkFlags wanted) { return (flags & wanted) == wanted; };
    if (std::min(limits.core.maxComputeWorkGroupInvocations, limits.core.maxComputeWorkGroupSize[0]) <
        SP_PAGE) {
        return "lacks compute workgroups of " + std::to_string(SP_PAGE) + " invocations";
    }
    if (!has_all(limits.vulkan11.subgroupSupportedOperations,
                 VK_SUBGROUP_FEATURE_BALLOT_BIT | VK_SUBGROUP_FEATURE_SHUFFLE_BIT)) {
        return "lacks subgroup ballots and shuffles";
    }
    if (mesh_shaders && !has_all(limits.vulkan11.subgroupSupportedStages,
                                 VK_SHADER_STAGE_TASK_BIT_EXT | VK_SHADER_STAGE_MESH_BIT_EXT)) {
        return "lacks subgroup operations in task and mesh shaders";
    }
    return "";
}

void check_limits(const Gpu& gpu) {
    if (const std::string reason = shortfall(limits_of(gpu.physical_device), gpu.mesh_shaders);
        !reason.empty()) {
        throw Error(device_properties(gpu.physical_device).deviceName + (" " + reason));
    }
}

Subgroups choose_subgroups(const Limits& limits, VkShaderStageFlagBits stage, uint32_t lanes) {
    const VkPhysicalDeviceVulkan13Properties& sizes = limits.vulkan13;
    const uint32_t nearest = std::clamp(lanes, sizes.minSubgroupSize, sizes.maxSubgroupSize);
    const bool can_require = (sizes.requiredSubgroupSizeStages & stage) != 0 &&
                             lanes <= uint64_t{nearest} * sizes.maxComputeWorkgroupSubgroups;
    // From SPIR-V 1.6 on, a size that is not required may be any that the device has.
    const bool is_known = can_require || sizes.minSubgroupSize == sizes.maxSubgroupSize;
    return {.required = can_require ? nearest : 0, .full = is_known && nearest <= lanes ? nearest : 0};
}

// By the formula of "Mesh Shader Output" in the Vulkan specification.
void check_mesh_outputs(const Limits& limits, uint32_t vertices, uint32_t locations, uint32_t payload_bytes) {
    const VkPhysicalDeviceMeshShaderPropertiesEXT& mesh = limits.mesh;
    const uint32_t step = std::max(mesh.meshOutputPerVertexGranularity, 1U);
    const uint64_t bytes = divide_up(vertices, step) * step * locations * 16;
    const uint32_t most =
        std::min(mesh.maxMeshOutputMemorySize, mesh.maxMeshPayloadAndOutputMemorySize - payload_bytes);
    if (bytes > most) {
        throw Error("clusters of up to " + std::to_string(vertices) +
                    " vertices with these attributes need " + std::to_string(bytes) +
                    " bytes of mesh shader output, and this device has " + std::to_string(most) +
                    "; make smaller clusters, or draw without mesh shaders");
    }
}

void check_allocation(const Limits& limits, VkDeviceSize bytes, const std::string& action) {
    const VkDeviceSize most =
        std::min(limits.vulkan11.maxMemoryAllocationSize, limits.vulkan13.maxBufferSize);
    if (bytes > most) {
        throw Error("cannot " + action + ": this device allows " + std::to_string(most >> 20) +
                    " MiB in one piece");
    }
}

} // namespace scenepress::runtime
