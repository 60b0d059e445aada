// Chooses on the GPU which tasks of a plan to draw, and draws them with the caller's pipelines.
#pragma once

#include "scenepress/runtime/cut_finder.hpp"
#include "scenepress/runtime/descriptor_set.hpp"

namespace scenepress::runtime {

/// It remembers what was visible, so each view needs its own. `flags` are the pass flags of records.glsl.
/// Only `draw` is recorded inside a render pass. The others change the compute pipeline and its set 0.
class Culler {
public:
    /// Submits to the queue and waits. What the plan's draws point to must outlive the culler's frames.
    Culler(const Gpu& gpu, ShaderCache& shaders, const TaskPlan& plan);

    /// Call it before the first frame, and with no frame in flight. `depth` is what `build_pyramid` reads.
    void resize(VkExtent2D size, VkImageView depth);

    /// A frame's members that are the culler's. The caller adds the view and the instances, and for levels of
    /// detail `pixel_error` and what `Levels::describe` and `Streamer::describe` set.
    const SpFrame& constants() const { return constants_; }
    /// Holds the frame's SpFrame, for the uniform buffer that frame.glsl has at set 0, binding 0.
    const GpuBuffer& frame_buffer() const { return frame_; }

    /// Begins with a barrier against all earlier commands.
    void begin_frame(VkCommandBuffer commands, const SpFrame& frame, uint32_t flags) const;
    /// Chooses among the tasks of the first `pages` pages, between two barriers. That must be whole buckets.
    /// It also chooses in all buckets with SP_LEVELS, except that the first of two passes leaves out those
    /// with SP_TRANSLUCENT_BUCKET.
    void cull(VkCommandBuffer commands, uint32_t flags, uint32_t pages) const;
    /// Draws what `cull` chose of a bucket. The bound pipeline must push one SpPass, as `create_layout` makes
    /// it, and have a dynamic cull mode and front face.
    void draw(VkCommandBuffer commands, uint32_t flags, uint32_t bucket) const;
    /// Reduces the depth image, in READ_ONLY_OPTIMAL layout, for a `cull` with SP_TEST_DEPTH. After Greene,
    /// Kass and Miller, "Hierarchical Z-Buffer Visibility", 1993.
    void build_pyramid(VkCommandBuffer commands) const;
    void end_frame(VkCommandBuffer commands, uint32_t flags) const;

    /// Of the last finished frame with SP_COUNT.
    SpStatistics statistics() const;
    /// Whether the last finished frame met more leaves than the plan allows for, and left some out.
    bool has_overflowed() const { return cut_finder_ && cut_finder_->has_overflowed(); }

private:
    /// Pages in a row that one shader culls.
    struct PageRun {
        const sp_cluster_type* clusters = nullptr;
        uint32_t first_page = 0;
        uint32_t end_page = 0;
    };

    void create_pipelines(ShaderCache& shaders);
    void create_buffers(const TaskPlan& plan);

    Gpu gpu_;
    std::vector<Bucket> buckets_;
    std::vector<PageRun> page_runs_;
    PFN_vkCmdDrawMeshTasksIndirectEXT draw_mesh_tasks_;

    Owned<VkSampler> sampler_;
    DescriptorSet set_;
    Owned<VkPipelineLayout> layout_;
    std::map<const sp_cluster_type*, Owned<VkPipeline>> cull_;
    Owned<VkPipeline> compact_, reduce_;

    SpFrame constants_{};
    GpuBuffer frame_, draws_, task_draws_, bucket_records_, commands_, tasks_, visible_, chosen_, kept_,
        page_counts_, counters_, statistics_;
    uint32_t pyramid_levels_ = 0;
    GpuBuffer pyramid_;
    std::optional<CutFinder> cut_finder_;
};

} // namespace scenepress::runtime
