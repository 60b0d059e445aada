#pragma once

#include "scenepress/runtime/gpu.hpp"

namespace scenepress::runtime {

/// One descriptor set, with its layout and pool. No commands that use it may be in flight while it is
/// written.
class DescriptorSet {
public:
    DescriptorSet(VkDevice device, const std::vector<VkDescriptorSetLayoutBinding>& bindings);

    VkDescriptorSetLayout layout() const { return layout_; }

    void write(uint32_t binding, const GpuBuffer& buffer,
               VkDescriptorType type = VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER) const;
    /// As combined images and samplers.
    void write(uint32_t binding, std::span<const VkDescriptorImageInfo> images) const;
    /// One of those, in READ_ONLY_OPTIMAL layout.
    void write(uint32_t binding, VkSampler sampler, VkImageView image) const;

    /// As set 0.
    void bind(VkCommandBuffer commands, VkPipelineBindPoint point, VkPipelineLayout layout) const;

private:
    VkDevice device_;
    Owned<VkDescriptorSetLayout> layout_;
    Owned<VkDescriptorPool> pool_;
    VkDescriptorSet set_{};
};

/// For images that shaders read with texelFetch.
Owned<VkSampler> create_nearest_sampler(VkDevice device);

} // namespace scenepress::runtime
