#include "scenepress/runtime/timer.hpp"

#include <array>
#include <limits>

namespace scenepress::runtime {

GpuTimer::GpuTimer(const Gpu& gpu)
    : device_(gpu.device), valid_bits_(enumerate<VkQueueFamilyProperties>(
                                           vkGetPhysicalDeviceQueueFamilyProperties, gpu.physical_device)
                                           .at(gpu.queue_family)
                                           .timestampValidBits),
      nanoseconds_per_tick_(device_properties(gpu.physical_device).limits.timestampPeriod) {
    const VkQueryPoolCreateInfo info{.sType = VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO,
                                     .queryType = VK_QUERY_TYPE_TIMESTAMP,
                                     .queryCount = 2};
    pool_ = create(device_, info, vkCreateQueryPool, vkDestroyQueryPool);
}

void GpuTimer::start(VkCommandBuffer commands) const {
    if (has_clock()) {
        vkCmdResetQueryPool(commands, pool_, 0, 2);
        vkCmdWriteTimestamp2(commands, VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT, pool_, 0);
    }
}

void GpuTimer::stop(VkCommandBuffer commands) const {
    if (has_clock()) {
        vkCmdWriteTimestamp2(commands, VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT, pool_, 1);
    }
}

double GpuTimer::milliseconds() const {
    if (!has_clock()) {
        return std::numeric_limits<double>::quiet_NaN();
    }
    std::array<uint64_t, 2> ticks{};
    check(vkGetQueryPoolResults(device_, pool_, 0, 2, sizeof(ticks), ticks.data(), sizeof(ticks[0]),
                                VK_QUERY_RESULT_64_BIT | VK_QUERY_RESULT_WAIT_BIT),
          "read the GPU's clock");
    return static_cast<double>(ticks_between(ticks[0], ticks[1], valid_bits_)) * nanoseconds_per_tick_ / 1e6;
}

} // namespace scenepress::runtime
