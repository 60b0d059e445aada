#include "scenepress/runtime/pipeline.hpp"

#include "scenepress/runtime/records.hpp"

#include <array>
#include <deque>

namespace scenepress::runtime {
namespace {

/// A stage's module, and all that its create info points to.
class Stage {
public:
    Stage(const Gpu& gpu, ShaderCache& shaders, const ShaderSource& source,
          const std::optional<Subgroups>& given = {})
        : stage_(source.stage), module_(shaders.module(gpu.device, source)) {
        if (includes(source, "lanes.glsl")) {
            const Subgroups subgroups =
                given.value_or(choose_subgroups(limits_of(gpu.physical_device), stage_, SP_LANES));
            required_.requiredSubgroupSize = subgroups.required;
            full_size_ = subgroups.full;
        }
    }
    Stage(const Stage&) = delete;
    Stage& operator=(const Stage&) = delete;

    VkPipelineShaderStageCreateInfo info() const {
        constexpr VkFlags full = VK_PIPELINE_SHADER_STAGE_CREATE_REQUIRE_FULL_SUBGROUPS_BIT;
        return {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                .pNext = required_.requiredSubgroupSize > 0 ? &required_ : nullptr,
                .flags = full_size_ > 0 ? full : 0,
                .stage = stage_,
                .module = module_,
                .pName = "main",
                .pSpecializationInfo = full_size_ > 0 ? &constants_ : nullptr};
    }

private:
    VkShaderStageFlagBits stage_;
    Owned<VkShaderModule> module_;
    VkPipelineShaderStageRequiredSubgroupSizeCreateInfo required_{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_REQUIRED_SUBGROUP_SIZE_CREATE_INFO};
    uint32_t full_size_ = 0;
    VkSpecializationMapEntry entry_{0, 0, sizeof(full_size_)};
    VkSpecializationInfo constants_{1, &entry_, sizeof(full_size_), &full_size_};
};

Owned<VkPipeline> own(VkDevice device, VkPipeline pipeline) {
    return {pipeline, [device](VkPipeline old) { vkDestroyPipeline(device, old, nullptr); }};
}

VkPipelineColorBlendAttachmentState blend_state(Blending blending) {
    const VkBlendFactor kept =
        blending == Blending::over ? VK_BLEND_FACTOR_ONE_MINUS_SRC_ALPHA : VK_BLEND_FACTOR_ONE;
    return {.blendEnable = blending != Blending::none,
            .srcColorBlendFactor = VK_BLEND_FACTOR_ONE,
            .dstColorBlendFactor = kept,
            .srcAlphaBlendFactor = VK_BLEND_FACTOR_ONE,
            .dstAlphaBlendFactor = kept,
            .colorWriteMask = VK_COLOR_COMPONENT_R_BIT | VK_COLOR_COMPONENT_G_BIT | VK_COLOR_COMPONENT_B_BIT |
                              VK_COLOR_COMPONENT_A_BIT};
}

} // namespace

Owned<VkPipelineLayout> create_layout(VkDevice device, uint32_t push_bytes,
                                      std::span<const VkDescriptorSetLayout> sets) {
    const VkPushConstantRange range{VK_SHADER_STAGE_ALL, 0, push_bytes};
    const VkPipelineLayoutCreateInfo info{.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                          .setLayoutCount = static_cast<uint32_t>(sets.size()),
                                          .pSetLayouts = sets.data(),
                                          .pushConstantRangeCount = 1,
                                          .pPushConstantRanges = &range};
    return create(device, info, vkCreatePipelineLayout, vkDestroyPipelineLayout);
}

Owned<VkPipeline> create_compute_pipeline(const Gpu& gpu, ShaderCache& shaders, VkPipelineLayout layout,
                                          const ShaderSource& source,
                                          const std::optional<Subgroups>& subgroups) {
    const Stage stage(gpu, shaders, source, subgroups);
    const VkComputePipelineCreateInfo info{
        .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO, .stage = stage.info(), .layout = layout};
    VkPipeline pipeline{};
    check(vkCreateComputePipelines(gpu.device, nullptr, 1, &info, nullptr, &pipeline),
          "create a compute pipeline");
    return own(gpu.device, pipeline);
}

void create_missing(const Gpu& gpu, ShaderCache& shaders, VkPipelineLayout layout,
                    std::vector<PipelineJob> jobs) {
    std::erase_if(jobs, [](const PipelineJob& job) { return job.first->get() != nullptr; });
    parallel_each(jobs.size(), [&](size_t i) {
        *jobs[i].first = create_compute_pipeline(gpu, shaders, layout, jobs[i].second);
    });
}

Owned<VkPipeline> create_graphics_pipeline(const Gpu& gpu, ShaderCache& shaders, VkPipelineLayout layout,
                                           const GraphicsState& state) {
    std::deque<Stage> modules;
    std::vector<VkPipelineShaderStageCreateInfo> stages;
    stages.reserve(state.stages.size());
    for (const ShaderSource& source : state.stages) {
        stages.push_back(modules.emplace_back(gpu, shaders, source).info());
    }
    const VkPipelineVertexInputStateCreateInfo input{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO};
    const VkPipelineInputAssemblyStateCreateInfo assembly{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO, .topology = state.topology};
    const VkPipelineViewportStateCreateInfo viewport{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO,
        .viewportCount = 1,
        .scissorCount = 1};
    const VkPipelineRasterizationStateCreateInfo raster{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO, .lineWidth = 1};
    const VkPipelineMultisampleStateCreateInfo samples{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
        .rasterizationSamples = VK_SAMPLE_COUNT_1_BIT};
    const VkPipelineDepthStencilStateCreateInfo depth{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO,
        .depthTestEnable = state.depth_format != VK_FORMAT_UNDEFINED,
        .depthWriteEnable = state.blending == Blending::none,
        .depthCompareOp = state.nearer};
    const auto colors = static_cast<uint32_t>(state.color_formats.size());
    const std::vector blends(colors, blend_state(state.blending));
    const VkPipelineColorBlendStateCreateInfo blend{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
        .attachmentCount = colors,
        .pAttachments = blends.data()};
    const std::array changing{VK_DYNAMIC_STATE_VIEWPORT, VK_DYNAMIC_STATE_SCISSOR, VK_DYNAMIC_STATE_CULL_MODE,
                              VK_DYNAMIC_STATE_FRONT_FACE};
    const VkPipelineDynamicStateCreateInfo dynamic{.sType =
                                                       VK_STRUCTURE_TYPE_PIPELINE_DYNAMIC_STATE_CREATE_INFO,
                                                   .dynamicStateCount = changing.size(),
                                                   .pDynamicStates = changing.data()};
    const VkPipelineRenderingCreateInfo formats{.sType = VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO,
                                                .colorAttachmentCount = colors,
                                                .pColorAttachmentFormats = state.color_formats.data(),
                                                .depthAttachmentFormat = state.depth_format};
    const VkGraphicsPipelineCreateInfo info{.sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
                                            .pNext = &formats,
                                            .stageCount = static_cast<uint32_t>(stages.size()),
                                            .pStages = stages.data(),
                                            .pVertexInputState = &input,
                                            .pInputAssemblyState = &assembly,
                                            .pViewportState = &viewport,
                                            .pRasterizationState = &raster,
                                            .pMultisampleState = &samples,
                                            .pDepthStencilState = &depth,
                                            .pColorBlendState = &blend,
                                            .pDynamicState = &dynamic,
                                            .layout = layout};
    VkPipeline pipeline{};
    check(vkCreateGraphicsPipelines(gpu.device, nullptr, 1, &info, nullptr, &pipeline),
          "create a graphics pipeline");
    return own(gpu.device, pipeline);
}

void begin_rendering(VkCommandBuffer commands, VkExtent2D size,
                     std::span<const VkRenderingAttachmentInfo> colors,
                     const VkRenderingAttachmentInfo* depth) {
    const VkRenderingInfo info{.sType = VK_STRUCTURE_TYPE_RENDERING_INFO,
                               .renderArea = {{}, size},
                               .layerCount = 1,
                               .colorAttachmentCount = static_cast<uint32_t>(colors.size()),
                               .pColorAttachments = colors.data(),
                               .pDepthAttachment = depth};
    vkCmdBeginRendering(commands, &info);
    const VkViewport viewport{0, 0, static_cast<float>(size.width), static_cast<float>(size.height), 0, 1};
    vkCmdSetViewport(commands, 0, 1, &viewport);
    vkCmdSetScissor(commands, 0, 1, &info.renderArea);
    vkCmdSetCullMode(commands, VK_CULL_MODE_NONE);
    vkCmdSetFrontFace(commands, VK_FRONT_FACE_COUNTER_CLOCKWISE);
}

VkRenderingAttachmentInfo attachment(VkImageView view, const VkClearValue* clear) {
    return {.sType = VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO,
            .imageView = view,
            .imageLayout = VK_IMAGE_LAYOUT_ATTACHMENT_OPTIMAL,
            .loadOp = clear ? VK_ATTACHMENT_LOAD_OP_CLEAR : VK_ATTACHMENT_LOAD_OP_LOAD,
            .clearValue = clear ? *clear : VkClearValue{}};
}

VkExtent2D workgroup_grid(uint64_t count) {
    const uint64_t rows = count / 65535 + 1;
    return {static_cast<uint32_t>(divide_up(count, rows)), static_cast<uint32_t>(rows)};
}

} // namespace scenepress::runtime
