// Stands in for an engine: plain Vulkan, which knows nothing of scenepress. It draws one picture, and leaves
// its objects for the end of the process to free.
#pragma once

#include <vulkan/vulkan_core.h>

#include <array>
#include <cstdint>
#include <filesystem>
#include <span>
#include <vector>

/// Four bytes a pixel, in sRGB.
struct Picture {
    uint32_t width = 1;
    uint32_t height = 1;
    std::vector<uint8_t> pixels{255, 255, 255, 255};
};

/// As draw.mesh has them.
struct Constants {
    std::array<float, 16> to_view;
    std::array<float, 4> color;
    uint32_t first_cluster;
    float depth_scale;
};

struct Draw {
    VkDescriptorSet resources;
    Constants constants;
    uint32_t cluster_count;
    bool is_double_sided;
};

class Engine {
public:
    /// Takes the first device that has mesh shaders. All functions throw on failure.
    explicit Engine(std::filesystem::path shaders);

    VkImageView upload_texture(const Picture& picture);
    /// Uploads words for draw.mesh to read, and binds them with a texture.
    VkDescriptorSet upload_geometry(std::span<const uint32_t> words, VkImageView texture);
    Picture draw(std::span<const Draw> draws, uint32_t side);

private:
    struct Buffer {
        VkBuffer handle;
        void* mapped;
    };
    struct Image {
        VkImage handle;
        VkImageView view;
    };

    void open_device();
    VkDeviceMemory allocate(const VkMemoryRequirements& needs, VkMemoryPropertyFlags flags) const;
    Buffer create_buffer(size_t size) const;
    Image create_image(VkExtent2D size, VkFormat format, VkImageUsageFlags usage) const;
    VkPipeline create_pipeline() const;

    std::filesystem::path shaders_;
    VkPhysicalDevice physical_device_{};
    VkDevice device_{};
    VkQueue queue_{};
    VkCommandBuffer commands_{};
    VkSampler sampler_{};
    VkDescriptorSetLayout set_layout_{};
    VkPipelineLayout layout_{};
};
