#include "scenepress/runtime/descriptor_set.hpp"

#include <array>

namespace scenepress::runtime {

DescriptorSet::DescriptorSet(VkDevice device, const std::vector<VkDescriptorSetLayoutBinding>& bindings)
    : device_(device) {
    const auto count = static_cast<uint32_t>(bindings.size());
    const VkDescriptorSetLayoutCreateInfo layout{.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                                                 .bindingCount = count,
                                                 .pBindings = bindings.data()};
    layout_ = create(device, layout, vkCreateDescriptorSetLayout, vkDestroyDescriptorSetLayout);

    std::vector<VkDescriptorPoolSize> sizes;
    sizes.reserve(count);
    for (const VkDescriptorSetLayoutBinding& binding : bindings) {
        sizes.push_back({binding.descriptorType, binding.descriptorCount});
    }
    const VkDescriptorPoolCreateInfo pool{.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                                          .maxSets = 1,
                                          .poolSizeCount = count,
                                          .pPoolSizes = sizes.data()};
    pool_ = create(device, pool, vkCreateDescriptorPool, vkDestroyDescriptorPool);

    const std::array layouts{layout_.get()};
    const VkDescriptorSetAllocateInfo allocation{.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
                                                 .descriptorPool = pool_,
                                                 .descriptorSetCount = 1,
                                                 .pSetLayouts = layouts.data()};
    check(vkAllocateDescriptorSets(device, &allocation, &set_), "allocate descriptors");
}

void DescriptorSet::write(uint32_t binding, const GpuBuffer& buffer, VkDescriptorType type) const {
    const VkDescriptorBufferInfo whole{buffer.handle, 0, VK_WHOLE_SIZE};
    const VkWriteDescriptorSet change{.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                      .dstSet = set_,
                                      .dstBinding = binding,
                                      .descriptorCount = 1,
                                      .descriptorType = type,
                                      .pBufferInfo = &whole};
    vkUpdateDescriptorSets(device_, 1, &change, 0, nullptr);
}

void DescriptorSet::write(uint32_t binding, std::span<const VkDescriptorImageInfo> images) const {
    const VkWriteDescriptorSet change{.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                      .dstSet = set_,
                                      .dstBinding = binding,
                                      .descriptorCount = static_cast<uint32_t>(images.size()),
                                      .descriptorType = VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER,
                                      .pImageInfo = images.data()};
    vkUpdateDescriptorSets(device_, 1, &change, 0, nullptr);
}

void DescriptorSet::write(uint32_t binding, VkSampler sampler, VkImageView image) const {
    const VkDescriptorImageInfo one{sampler, image, VK_IMAGE_LAYOUT_READ_ONLY_OPTIMAL};
    write(binding, std::span(&one, 1));
}

void DescriptorSet::bind(VkCommandBuffer commands, VkPipelineBindPoint point, VkPipelineLayout layout) const {
    vkCmdBindDescriptorSets(commands, point, layout, 0, 1, &set_, 0, nullptr);
}

Owned<VkSampler> create_nearest_sampler(VkDevice device) {
    return create(device, VkSamplerCreateInfo{.sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO},
                  vkCreateSampler, vkDestroySampler);
}

} // namespace scenepress::runtime
