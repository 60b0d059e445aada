#pragma once

#include "scenepress/runtime/camera.hpp"
#include "scenepress/runtime/culler.hpp"
#include "scenepress/runtime/draw_plan.hpp"

namespace scenepress::runtime {

/// No setting but `frozen` changes the picture, except for which of two surfaces at one depth shows.
struct Culling {
    /// Instances and clusters that are outside the view, and clusters that face away.
    bool view = true;
    /// With `view`, also those that are behind others.
    bool occlusion = true;
    /// Draws what the last frame before the freeze kept, to be looked at from elsewhere.
    bool frozen = false;
};

struct Frame {
    View view;
    /// In ATTACHMENT_OPTIMAL layout, one for each of RenderOptions::color_formats.
    std::vector<VkImageView> targets;
    /// Without one, the targets keep what they hold.
    std::optional<glm::vec4> background = glm::vec4(0.02, 0.022, 0.028, 1);
    Culling culling;
    /// The most that a level of detail may differ from the finest, in pixels. At 0 the finest is drawn.
    float pixel_error = 1;
    /// Fills `Renderer::statistics`, at some cost.
    bool count_triangles = false;
    /// The SpInstance records for RenderOptions::instances, at a multiple of 16 bytes.
    VkDeviceAddress instances = 0;
    /// Anything, for the application's shaders to find as `frame.application_data`.
    VkDeviceAddress application_data = 0;
};

/// Records the frames of one view of a scene. Culling runs on the GPU, so the commands are the same for any
/// number of instances. Frames may be in flight together if they go to one queue, in order.
class Renderer {
public:
    /// The scene must outlive the renderer, and the renderer its frames.
    Renderer(const GpuScene& scene, ShaderCache& shaders, VkExtent2D size, const RenderOptions& options = {});

    /// No frame may be in flight.
    void resize(VkExtent2D size);

    /// Outside any render pass. It waits for earlier transfers, dispatches and draws. What comes after it
    /// needs a barrier from `work::color` and `work::depth`.
    void record(VkCommandBuffer commands, const Frame& frame) const;

    VkExtent2D size() const { return size_; }
    /// A frame leaves it in ATTACHMENT_OPTIMAL layout, for the application to draw more with.
    const GpuImage& depth() const { return depth_; }
    VkPipelineLayout layout() const { return layout_; }
    size_t pipeline_count() const { return pipelines_.size(); }
    /// Of the last finished frame that counted.
    SpStatistics statistics() const { return culler_->statistics(); }
    /// Whether the last finished frame needed more than RenderOptions::most_leaves, and so has holes.
    bool has_overflowed() const { return culler_->has_overflowed(); }

private:
    void create_pipelines(ShaderCache& shaders, const RenderOptions& options);
    bool has_translucency() const {
        return !plan_.variants.empty() && plan_.variants.back().alpha == Alpha::translucent;
    }

    void check_frame(const Frame& frame) const;
    void begin_frame(VkCommandBuffer commands, const Frame& frame, uint32_t flags) const;
    /// `kind` is SP_TRANSLUCENT_BUCKET, SP_ONLY_DENSE, or 0 for the rest.
    void draw_buckets(VkCommandBuffer commands, uint32_t flags, uint32_t kind) const;
    void draw_solid(VkCommandBuffer commands, const Frame& frame, uint32_t flags, bool clear) const;
    void identify(VkCommandBuffer commands, uint32_t flags, bool clear) const;
    void resolve(VkCommandBuffer commands, const Frame& frame) const;
    void draw_translucent(VkCommandBuffer commands, const Frame& frame, uint32_t flags) const;

    const GpuScene& scene_;
    Gpu gpu_;
    DrawPlan plan_;
    size_t target_count_;
    float dense_area_;

    Owned<VkSampler> sampler_;
    DescriptorSet set_;
    Owned<VkPipelineLayout> layout_;
    std::map<Variant, Owned<VkPipeline>> pipelines_;
    std::vector<VkPipeline> bucket_pipelines_;
    Owned<VkPipeline> composite_;
    /// Made late, so that its shaders compile beside the others.
    std::optional<Culler> culler_;

    VkExtent2D size_{};
    GpuImage depth_, ids_, color_sum_, absorbance_;
};

} // namespace scenepress::runtime
