// Barriers between the kinds of work that the runtime records. Shaders reach buffers by address, so those for
// buffers cover all of memory.
#pragma once

#include <vulkan/vulkan_core.h>

namespace scenepress::runtime {

/// Stages, and all that they read and write.
struct Work {
    VkPipelineStageFlags2 stages = 0;
    VkAccessFlags2 access = 0;

    constexpr Work operator|(const Work& other) const {
        return {stages | other.stages, access | other.access};
    }
};

namespace work {

inline constexpr VkAccessFlags2 shader_access =
    VK_ACCESS_2_UNIFORM_READ_BIT | VK_ACCESS_2_SHADER_READ_BIT | VK_ACCESS_2_SHADER_WRITE_BIT;

/// Copies, fills and updates.
inline constexpr Work transfer{VK_PIPELINE_STAGE_2_ALL_TRANSFER_BIT,
                               VK_ACCESS_2_TRANSFER_READ_BIT | VK_ACCESS_2_TRANSFER_WRITE_BIT};
inline constexpr Work compute{VK_PIPELINE_STAGE_2_COMPUTE_SHADER_BIT, shader_access};
/// The arguments of indirect draws and dispatches.
inline constexpr Work indirect{VK_PIPELINE_STAGE_2_DRAW_INDIRECT_BIT, VK_ACCESS_2_INDIRECT_COMMAND_READ_BIT};
inline constexpr Work fragment{VK_PIPELINE_STAGE_2_FRAGMENT_SHADER_BIT, shader_access};
/// All of a draw but its attachments.
inline constexpr Work draw =
    indirect | fragment |
    Work{VK_PIPELINE_STAGE_2_INDEX_INPUT_BIT | VK_PIPELINE_STAGE_2_PRE_RASTERIZATION_SHADERS_BIT,
         VK_ACCESS_2_INDEX_READ_BIT | shader_access};
/// Whatever of GPU geometry may touch a buffer.
inline constexpr Work geometry = transfer | compute | draw;

inline constexpr Work color{VK_PIPELINE_STAGE_2_COLOR_ATTACHMENT_OUTPUT_BIT,
                            VK_ACCESS_2_COLOR_ATTACHMENT_READ_BIT | VK_ACCESS_2_COLOR_ATTACHMENT_WRITE_BIT};
inline constexpr Work depth{
    VK_PIPELINE_STAGE_2_EARLY_FRAGMENT_TESTS_BIT | VK_PIPELINE_STAGE_2_LATE_FRAGMENT_TESTS_BIT,
    VK_ACCESS_2_DEPTH_STENCIL_ATTACHMENT_READ_BIT | VK_ACCESS_2_DEPTH_STENCIL_ATTACHMENT_WRITE_BIT};
/// Reads of mapped memory.
inline constexpr Work host{VK_PIPELINE_STAGE_2_HOST_BIT, VK_ACCESS_2_HOST_READ_BIT};
/// For commands that are not ours, and in no frame.
inline constexpr Work any{VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT,
                          VK_ACCESS_2_MEMORY_READ_BIT | VK_ACCESS_2_MEMORY_WRITE_BIT};

} // namespace work

/// Later work of one kind waits for earlier work of another, and sees what that wrote.
void barrier(VkCommandBuffer commands, const Work& earlier = work::any,
             const Work& later = work::any | work::host);

/// The same for all of one image, while changing its layout.
void transition(VkCommandBuffer commands, VkImage image, VkImageLayout from, VkImageLayout to,
                VkImageAspectFlags aspect = VK_IMAGE_ASPECT_COLOR_BIT, const Work& earlier = work::any,
                const Work& later = work::any);

} // namespace scenepress::runtime
