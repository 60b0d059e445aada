#include "scenepress/runtime/barriers.hpp"

namespace scenepress::runtime {

void barrier(VkCommandBuffer commands, const Work& earlier, const Work& later) {
    const VkMemoryBarrier2 memory{.sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER_2,
                                  .srcStageMask = earlier.stages,
                                  .srcAccessMask = earlier.access,
                                  .dstStageMask = later.stages,
                                  .dstAccessMask = later.access};
    const VkDependencyInfo dependency{
        .sType = VK_STRUCTURE_TYPE_DEPENDENCY_INFO, .memoryBarrierCount = 1, .pMemoryBarriers = &memory};
    vkCmdPipelineBarrier2(commands, &dependency);
}

void transition(VkCommandBuffer commands, VkImage image, VkImageLayout from, VkImageLayout to,
                VkImageAspectFlags aspect, const Work& earlier, const Work& later) {
    const VkImageMemoryBarrier2 change{.sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER_2,
                                       .srcStageMask = earlier.stages,
                                       .srcAccessMask = earlier.access,
                                       .dstStageMask = later.stages,
                                       .dstAccessMask = later.access,
                                       .oldLayout = from,
                                       .newLayout = to,
                                       .srcQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
                                       .dstQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
                                       .image = image,
                                       .subresourceRange = {aspect, 0, VK_REMAINING_MIP_LEVELS, 0, 1}};
    const VkDependencyInfo dependency{.sType = VK_STRUCTURE_TYPE_DEPENDENCY_INFO,
                                      .imageMemoryBarrierCount = 1,
                                      .pImageMemoryBarriers = &change};
    vkCmdPipelineBarrier2(commands, &dependency);
}

} // namespace scenepress::runtime
