// Making Vulkan pipelines from shader sources.
#pragma once

#include "scenepress/runtime/limits.hpp"
#include "scenepress/runtime/shader_cache.hpp"
#include "scenepress/scene/parallel.hpp"

#include <optional>

namespace scenepress::runtime {

/// Push constants are visible to all stages.
Owned<VkPipelineLayout> create_layout(VkDevice device, uint32_t push_bytes,
                                      std::span<const VkDescriptorSetLayout> sets = {});

template <class Constants>
void push(VkCommandBuffer commands, VkPipelineLayout layout, const Constants& constants) {
    vkCmdPushConstants(commands, layout, VK_SHADER_STAGE_ALL, 0, sizeof(constants), &constants);
}

/// Here and in `create_graphics_pipeline`, a stage that includes lanes.glsl gets the subgroups of
/// `choose_subgroups`, and their size as specialization constant 0. `subgroups` overrides that choice.
Owned<VkPipeline> create_compute_pipeline(const Gpu& gpu, ShaderCache& shaders, VkPipelineLayout layout,
                                          const ShaderSource& source,
                                          const std::optional<Subgroups>& subgroups = {});

using PipelineJob = std::pair<Owned<VkPipeline>*, ShaderSource>;

/// Makes those of the compute pipelines that are null, on the thread pool.
void create_missing(const Gpu& gpu, ShaderCache& shaders, VkPipelineLayout layout,
                    std::vector<PipelineJob> jobs);

enum class Blending { none, sum, over };

/// Viewport, scissor, cull mode and front face are dynamic.
struct GraphicsState {
    std::vector<ShaderSource> stages;
    VkPrimitiveTopology topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST;
    std::vector<VkFormat> color_formats;
    /// Blended draws do not write depth.
    VkFormat depth_format = VK_FORMAT_UNDEFINED;
    Blending blending = Blending::none;
    VkCompareOp nearer = VK_COMPARE_OP_GREATER;
};

Owned<VkPipeline> create_graphics_pipeline(const Gpu& gpu, ShaderCache& shaders, VkPipelineLayout layout,
                                           const GraphicsState& state);

/// Makes each key's pipeline on the thread pool.
template <class Key, class Make>
void fill_in_parallel(std::map<Key, Owned<VkPipeline>>& pipelines, const Make& make) {
    parallel_each(pipelines.size(), [&](size_t index) {
        auto& [key, pipeline] = *std::next(pipelines.begin(), static_cast<ptrdiff_t>(index));
        pipeline = make(key);
    });
}

/// Begins rendering to all of `size`, with no faces culled.
void begin_rendering(VkCommandBuffer commands, VkExtent2D size,
                     std::span<const VkRenderingAttachmentInfo> colors,
                     const VkRenderingAttachmentInfo* depth = nullptr);

/// An attachment in ATTACHMENT_OPTIMAL layout that is cleared, or else loaded.
VkRenderingAttachmentInfo attachment(VkImageView view, const VkClearValue* clear = nullptr);

/// At least `count` workgroups, for a shader that numbers them with SP_WORKGROUP.
VkExtent2D workgroup_grid(uint64_t count);

} // namespace scenepress::runtime
