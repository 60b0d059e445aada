#include "engine.hpp"

#include <algorithm>
#include <cstring>
#include <fstream>
#include <stdexcept>
#include <string>

namespace {

constexpr VkFormat color_format = VK_FORMAT_R8G8B8A8_SRGB;
constexpr VkFormat depth_format = VK_FORMAT_D32_SFLOAT;
constexpr VkImageLayout general = VK_IMAGE_LAYOUT_GENERAL;

void check(VkResult result) {
    if (result != VK_SUCCESS) {
        throw std::runtime_error("Vulkan failed with " + std::to_string(result));
    }
}

template <class Info, class Handle>
Handle create(VkResult (*make)(VkDevice, const Info*, const VkAllocationCallbacks*, Handle*), VkDevice device,
              const std::type_identity_t<Info>& info) {
    Handle handle{};
    check(make(device, &info, nullptr, &handle));
    return handle;
}

/// Lets later commands, and the host, see what earlier ones wrote.
void wait_for_writes(VkCommandBuffer commands) {
    const VkMemoryBarrier barrier{VK_STRUCTURE_TYPE_MEMORY_BARRIER, nullptr, VK_ACCESS_MEMORY_WRITE_BIT,
                                  VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_HOST_READ_BIT};
    vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                         VK_PIPELINE_STAGE_ALL_COMMANDS_BIT | VK_PIPELINE_STAGE_HOST_BIT, 0, 1, &barrier, 0,
                         nullptr, 0, nullptr);
}

VkBufferImageCopy whole(uint32_t width, uint32_t height) {
    return {.imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1}, .imageExtent = {width, height, 1}};
}

} // namespace

Engine::Engine(std::filesystem::path shaders) : shaders_(std::move(shaders)) {
    open_device();
    const VkCommandBufferAllocateInfo commands{
        .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
        .commandPool = create(vkCreateCommandPool, device_, {VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO}),
        .commandBufferCount = 1};
    check(vkAllocateCommandBuffers(device_, &commands, &commands_));
    const VkCommandBufferBeginInfo begin{VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
    check(vkBeginCommandBuffer(commands_, &begin));

    sampler_ = create(vkCreateSampler, device_,
                      {.sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO,
                       .magFilter = VK_FILTER_LINEAR,
                       .minFilter = VK_FILTER_LINEAR});
    const VkDescriptorSetLayoutBinding bindings[] = {
        {0, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1, VK_SHADER_STAGE_MESH_BIT_EXT},
        {1, VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, 1, VK_SHADER_STAGE_FRAGMENT_BIT}};
    set_layout_ = create(vkCreateDescriptorSetLayout, device_,
                         {VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO, nullptr, 0, 2, bindings});
    const VkPushConstantRange range{VK_SHADER_STAGE_MESH_BIT_EXT, 0, sizeof(Constants)};
    layout_ = create(vkCreatePipelineLayout, device_,
                     {VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO, nullptr, 0, 1, &set_layout_, 1, &range});
}

void Engine::open_device() {
    const VkApplicationInfo application{.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                        .apiVersion = VK_API_VERSION_1_3};
    const VkInstanceCreateInfo about{.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                     .pApplicationInfo = &application};
    VkInstance instance{};
    check(vkCreateInstance(&about, nullptr, &instance));
    std::array<VkPhysicalDevice, 16> devices{};
    auto count = static_cast<uint32_t>(devices.size());
    vkEnumeratePhysicalDevices(instance, &count, devices.data());

    // The decoders need no feature at all.
    VkPhysicalDeviceMeshShaderFeaturesEXT mesh{
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MESH_SHADER_FEATURES_EXT, .meshShader = VK_TRUE};
    const VkPhysicalDeviceVulkan13Features features{.sType =
                                                        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES,
                                                    .pNext = &mesh,
                                                    .dynamicRendering = VK_TRUE,
                                                    .maintenance4 = VK_TRUE};
    const char* extension = VK_EXT_MESH_SHADER_EXTENSION_NAME;
    const float priority = 1;
    const VkDeviceQueueCreateInfo queue{
        .sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO, .queueCount = 1, .pQueuePriorities = &priority};
    const VkDeviceCreateInfo info{.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                  .pNext = &features,
                                  .queueCreateInfoCount = 1,
                                  .pQueueCreateInfos = &queue,
                                  .enabledExtensionCount = 1,
                                  .ppEnabledExtensionNames = &extension};
    for (VkPhysicalDevice device : std::span(devices).first(count)) {
        if (vkCreateDevice(device, &info, nullptr, &device_) == VK_SUCCESS) {
            physical_device_ = device;
            vkGetDeviceQueue(device_, 0, 0, &queue_);
            return;
        }
    }
    throw std::runtime_error("no Vulkan device has mesh shaders");
}

VkDeviceMemory Engine::allocate(const VkMemoryRequirements& needs, VkMemoryPropertyFlags flags) const {
    VkPhysicalDeviceMemoryProperties memory{};
    vkGetPhysicalDeviceMemoryProperties(physical_device_, &memory);
    uint32_t type = 0; // Vulkan promises one for each use below
    while ((needs.memoryTypeBits >> type & 1) == 0 ||
           (memory.memoryTypes[type].propertyFlags & flags) != flags) {
        ++type;
    }
    return create(vkAllocateMemory, device_,
                  {VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, nullptr, needs.size, type});
}

Engine::Buffer Engine::create_buffer(size_t size) const {
    constexpr VkBufferUsageFlags usage = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT |
                                         VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT;
    Buffer buffer{
        create(vkCreateBuffer, device_, {VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, nullptr, 0, size, usage})};
    VkMemoryRequirements needs{};
    vkGetBufferMemoryRequirements(device_, buffer.handle, &needs);
    VkDeviceMemory memory =
        allocate(needs, VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT);
    check(vkBindBufferMemory(device_, buffer.handle, memory, 0));
    check(vkMapMemory(device_, memory, 0, size, 0, &buffer.mapped));
    return buffer;
}

Engine::Image Engine::create_image(VkExtent2D size, VkFormat format, VkImageUsageFlags usage) const {
    VkImage image = create(vkCreateImage, device_,
                           {VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                            nullptr,
                            0,
                            VK_IMAGE_TYPE_2D,
                            format,
                            {size.width, size.height, 1},
                            1,
                            1,
                            VK_SAMPLE_COUNT_1_BIT,
                            VK_IMAGE_TILING_OPTIMAL,
                            usage});
    VkMemoryRequirements needs{};
    vkGetImageMemoryRequirements(device_, image, &needs);
    check(vkBindImageMemory(device_, image, allocate(needs, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT), 0));
    const VkImageAspectFlags aspect =
        format == depth_format ? VK_IMAGE_ASPECT_DEPTH_BIT : VK_IMAGE_ASPECT_COLOR_BIT;
    const VkImageSubresourceRange all{aspect, 0, 1, 0, 1};
    const VkImageMemoryBarrier barrier{.sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
                                       .dstAccessMask =
                                           VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT,
                                       .newLayout = general,
                                       .image = image,
                                       .subresourceRange = all};
    vkCmdPipelineBarrier(commands_, VK_PIPELINE_STAGE_TOP_OF_PIPE_BIT, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0,
                         0, nullptr, 0, nullptr, 1, &barrier);
    return {image, create(vkCreateImageView, device_,
                          {VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
                           nullptr,
                           0,
                           image,
                           VK_IMAGE_VIEW_TYPE_2D,
                           format,
                           {},
                           all})};
}

VkImageView Engine::upload_texture(const Picture& picture) {
    const Buffer staging = create_buffer(picture.pixels.size());
    std::memcpy(staging.mapped, picture.pixels.data(), picture.pixels.size());
    const Image image = create_image({picture.width, picture.height}, color_format,
                                     VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT);
    const VkBufferImageCopy copy = whole(picture.width, picture.height);
    vkCmdCopyBufferToImage(commands_, staging.handle, image.handle, general, 1, &copy);
    return image.view;
}

VkDescriptorSet Engine::upload_geometry(std::span<const uint32_t> words, VkImageView texture) {
    const Buffer buffer = create_buffer(words.size_bytes());
    std::memcpy(buffer.mapped, words.data(), words.size_bytes());
    const VkDescriptorPoolSize sizes[] = {{VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1},
                                          {VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, 1}};
    const VkDescriptorSetAllocateInfo info{
        VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO, nullptr,
        create(vkCreateDescriptorPool, device_,
               {VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO, nullptr, 0, 1, 2, sizes}),
        1, &set_layout_};
    VkDescriptorSet set{};
    check(vkAllocateDescriptorSets(device_, &info, &set));
    const VkDescriptorBufferInfo bytes{buffer.handle, 0, VK_WHOLE_SIZE};
    const VkDescriptorImageInfo image{sampler_, texture, general};
    const VkWriteDescriptorSet writes[] = {
        {VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET, nullptr, set, 0, 0, 1, sizes[0].type, nullptr, &bytes},
        {VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET, nullptr, set, 1, 0, 1, sizes[1].type, &image}};
    vkUpdateDescriptorSets(device_, 2, writes, 0, nullptr);
    return set;
}

VkPipeline Engine::create_pipeline() const {
    const auto stage = [&](VkShaderStageFlagBits kind, const char* name) {
        std::vector<uint32_t> code(file_size(shaders_ / name) / 4);
        const size_t size = code.size() * 4;
        std::ifstream(shaders_ / name, std::ios::binary)
            .read(reinterpret_cast<char*>(code.data()), static_cast<std::streamsize>(size));
        return VkPipelineShaderStageCreateInfo{
            VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
            nullptr,
            0,
            kind,
            create(vkCreateShaderModule, device_,
                   {VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, nullptr, 0, size, code.data()}),
            "main"};
    };
    const std::array stages{stage(VK_SHADER_STAGE_MESH_BIT_EXT, "draw.mesh.spv"),
                            stage(VK_SHADER_STAGE_FRAGMENT_BIT, "draw.frag.spv")};
    const VkPipelineRenderingCreateInfo formats{
        VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO, nullptr, 0, 1, &color_format, depth_format};
    const VkPipelineViewportStateCreateInfo viewport{
        VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO, nullptr, 0, 1, nullptr, 1};
    const VkPipelineRasterizationStateCreateInfo raster{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO, .lineWidth = 1};
    const VkPipelineMultisampleStateCreateInfo samples{
        VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO, nullptr, 0, VK_SAMPLE_COUNT_1_BIT};
    const VkPipelineDepthStencilStateCreateInfo depth{
        VK_STRUCTURE_TYPE_PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO,
        nullptr,
        0,
        VK_TRUE,
        VK_TRUE,
        VK_COMPARE_OP_LESS};
    const VkPipelineColorBlendAttachmentState rgba{.colorWriteMask = 15};
    const VkPipelineColorBlendStateCreateInfo blend{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
        .attachmentCount = 1,
        .pAttachments = &rgba};
    const VkDynamicState later[] = {VK_DYNAMIC_STATE_VIEWPORT, VK_DYNAMIC_STATE_SCISSOR,
                                    VK_DYNAMIC_STATE_CULL_MODE};
    const VkPipelineDynamicStateCreateInfo dynamic{VK_STRUCTURE_TYPE_PIPELINE_DYNAMIC_STATE_CREATE_INFO,
                                                   nullptr, 0, 3, later};
    const VkGraphicsPipelineCreateInfo info{VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
                                            &formats,
                                            0,
                                            2,
                                            stages.data(),
                                            nullptr,
                                            nullptr,
                                            nullptr,
                                            &viewport,
                                            &raster,
                                            &samples,
                                            &depth,
                                            &blend,
                                            &dynamic,
                                            layout_};
    VkPipeline pipeline{};
    check(vkCreateGraphicsPipelines(device_, {}, 1, &info, nullptr, &pipeline));
    return pipeline;
}

Picture Engine::draw(std::span<const Draw> draws, uint32_t side) {
    const VkRect2D area{{}, {side, side}};
    const Image color = create_image(area.extent, color_format,
                                     VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT);
    const Image depth = create_image(area.extent, depth_format, VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT);
    const auto cleared = [](const Image& image, VkClearValue value) {
        return VkRenderingAttachmentInfo{.sType = VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO,
                                         .imageView = image.view,
                                         .imageLayout = general,
                                         .loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR,
                                         .clearValue = value};
    };
    const std::array targets{cleared(color, {}), cleared(depth, {.depthStencil = {1}})};
    const VkRenderingInfo rendering{
        VK_STRUCTURE_TYPE_RENDERING_INFO, nullptr, 0, area, 1, 0, 1, targets.data(), &targets[1]};
    const VkViewport viewport{0, 0, static_cast<float>(side), static_cast<float>(side), 0, 1};
    const auto draw_clusters =
        reinterpret_cast<PFN_vkCmdDrawMeshTasksEXT>(vkGetDeviceProcAddr(device_, "vkCmdDrawMeshTasksEXT"));
    wait_for_writes(commands_);
    vkCmdBeginRendering(commands_, &rendering);
    vkCmdBindPipeline(commands_, VK_PIPELINE_BIND_POINT_GRAPHICS, create_pipeline());
    vkCmdSetViewport(commands_, 0, 1, &viewport);
    vkCmdSetScissor(commands_, 0, 1, &area);
    for (Draw draw : draws) {
        vkCmdBindDescriptorSets(commands_, VK_PIPELINE_BIND_POINT_GRAPHICS, layout_, 0, 1, &draw.resources, 0,
                                nullptr);
        vkCmdSetCullMode(commands_, draw.is_double_sided ? VK_CULL_MODE_NONE : VK_CULL_MODE_BACK_BIT);
        while (const uint32_t count =
                   std::min(draw.cluster_count, 65535U)) { // the most that every device takes
            vkCmdPushConstants(commands_, layout_, VK_SHADER_STAGE_MESH_BIT_EXT, 0, sizeof(Constants),
                               &draw.constants);
            draw_clusters(commands_, count, 1, 1);
            draw.constants.first_cluster += count;
            draw.cluster_count -= count;
        }
    }
    vkCmdEndRendering(commands_);

    Picture picture{side, side, std::vector<uint8_t>(size_t{side} * side * 4)};
    const Buffer result = create_buffer(picture.pixels.size());
    const VkBufferImageCopy copy = whole(side, side);
    wait_for_writes(commands_);
    vkCmdCopyImageToBuffer(commands_, color.handle, general, result.handle, 1, &copy);
    wait_for_writes(commands_);
    check(vkEndCommandBuffer(commands_));
    const VkSubmitInfo submit{
        .sType = VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1, .pCommandBuffers = &commands_};
    check(vkQueueSubmit(queue_, 1, &submit, {}));
    check(vkQueueWaitIdle(queue_));
    std::memcpy(picture.pixels.data(), result.mapped, picture.pixels.size());
    return picture;
}
