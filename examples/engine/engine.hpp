// A small engine on GPU geometry. The descriptors, pipelines, materials and depth buffer are its own.
#pragma once

#include <scenepress/runtime/culler.hpp>
#include <scenepress/runtime/geometry_store.hpp>
#include <scenepress/runtime/view.hpp>

namespace example {

namespace rt = scenepress::runtime;

struct Object {
    const rt::StoredGeometry* geometry = nullptr;
    /// It must be of triangles.
    size_t primitive = 0;
    glm::dmat4 to_world{1};
    uint32_t material = 0;
    bool double_sided = false;
};

/// It never submits or waits.
class Engine {
public:
    static constexpr VkFormat color_format = VK_FORMAT_R8G8B8A8_SRGB;

    /// `materials` has a vec4 for each, which is its colour.
    Engine(const rt::Gpu& gpu, rt::ShaderCache& shaders, const rt::GpuBuffer& materials, uint64_t pool_bytes);

    rt::GeometryStore& store() { return store_; }
    const rt::Culler& culler() const { return culler_; }

    /// Each may be called between any two frames, and `resize` must be before the first.
    void resize(rt::Uploader& uploader, VkExtent2D size);
    void set_objects(rt::Uploader& uploader, std::span<const Object> objects);

    /// The target is in ATTACHMENT_OPTIMAL layout.
    void draw(VkCommandBuffer commands, const rt::View& view, VkImageView target, float pixel_error = 1);
    /// One render pass of that, with what the culler chose last.
    void draw_pass(VkCommandBuffer commands, uint32_t flags, VkImageView target, bool clear) const;

private:
    VkPipeline pipeline_for(const rt::GpuPrimitive& primitive);

    rt::Gpu gpu_;
    rt::ShaderCache& shaders_;
    rt::GeometryStore store_;
    rt::Culler culler_;

    rt::DescriptorSet set_;
    rt::Owned<VkPipelineLayout> layout_;
    /// By form, and the most vertices and triangles in a cluster.
    std::map<std::tuple<rt::Form, uint32_t, uint32_t>, rt::Owned<VkPipeline>> pipelines_;
    VkExtent2D size_{};
    rt::GpuImage depth_;

    rt::GpuBuffer instances_;
    std::vector<VkPipeline> bucket_pipelines_;
    uint32_t pages_ = 0;
};

} // namespace example
