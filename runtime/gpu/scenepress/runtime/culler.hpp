// Chooses on the GPU which tasks of a plan to draw, and draws them with the caller's pipelines.
#pragma once

#include "scenepress/runtime/cut_finder.hpp"
#include "scenepress/runtime/descriptor_set.hpp"

namespace scenepress::runtime {

/// It remembers what was visible, so each view needs its own. `flags` are the pass flags of records.glsl.
/// Only `draw` is recorded inside a render pass. The others change the compute pipeline, its set 0 and the
/// push constants. Frames may be in flight together if they go to one queue, in order. docs/engines.md lists
/// the barriers.
class Culler {
public:
    /// With nothing to draw. `shaders` must outlive the calls of `set_plan`.
    Culler(const Gpu& gpu, ShaderCache& shaders);
    /// With a plan. It submits to the queue and waits.
    Culler(const Gpu& gpu, ShaderCache& shaders, const TaskPlan& plan);

    /// For the frames after the uploader's commands. What the plan's draws point to must outlive those
    /// frames. What was visible is remembered for the tasks that keep their numbers. If it throws, call it
    /// again before the next frame.
    void set_plan(Uploader& uploader, const TaskPlan& plan);

    /// Call one of these before the first frame. `depth` is what `build_pyramid` reads: D32_SFLOAT, with one
    /// sample. The first needs no frame to be in flight. With the second, the uploader keeps what those still
    /// use.
    void resize(VkExtent2D size, VkImageView depth);
    void resize(Uploader& uploader, VkExtent2D size, VkImageView depth);

    /// A frame's members that are the culler's. The caller adds the view and the instances, and for levels of
    /// detail `pixel_error` and what `GeometryStore::describe` sets. `set_plan` and `resize` change them.
    const SpFrame& constants() const { return constants_; }
    /// Holds the frame's SpFrame, for the uniform buffer of frame.glsl. It is always the same buffer.
    const GpuBuffer& frame_buffer() const { return frame_; }

    /// Its transfers wait for earlier `work::geometry`.
    void begin_frame(VkCommandBuffer commands, const SpFrame& frame, uint32_t flags) const;
    /// Chooses among the tasks of the first `pages` pages. That must be whole buckets.
    /// It also chooses in all buckets with SP_LEVELS, except that the first of two passes leaves out those
    /// with SP_TRANSLUCENT_BUCKET. It waits for earlier `work::geometry`, and later `work::draw` waits for
    /// it.
    void cull(VkCommandBuffer commands, uint32_t flags, uint32_t pages) const;
    /// Draws what `cull` chose of a bucket. The bound pipeline must have a dynamic cull mode and front face.
    /// Its layout has one range of push constants for all stages, which starts with an SpPass. Give that
    /// `layout` if the range is longer.
    void draw(VkCommandBuffer commands, uint32_t flags, uint32_t bucket, VkPipelineLayout layout = {}) const;
    /// Reduces the depth image, in READ_ONLY_OPTIMAL layout, for a `cull` with SP_TEST_DEPTH. After Greene,
    /// Kass and Miller, "Hierarchical Z-Buffer Visibility", 1993. It follows a `cull`, and the caller's
    /// barrier from `work::depth` to `work::compute`. With SP_FORWARD_DEPTH, the image holds 1 less the
    /// view's depth.
    void build_pyramid(VkCommandBuffer commands, uint32_t flags = 0) const;
    /// Makes `statistics` and `has_overflowed` visible to the host.
    void end_frame(VkCommandBuffer commands, uint32_t flags) const;

    /// Of the last finished frame with SP_COUNT.
    SpStatistics statistics() const;
    /// Whether the last finished frame met more leaves than the plan allows for, and left some out.
    bool has_overflowed() const { return cut_finder_.has_overflowed(); }

private:
    /// Pages in a row that one shader culls.
    struct PageRun {
        const sp_cluster_type* clusters = nullptr;
        uint32_t first_page = 0;
        uint32_t end_page = 0;
    };

    void create_pipelines();
    void fill_buffers(Uploader& uploader, const TaskPlan& plan);

    Gpu gpu_;
    ShaderCache& shaders_;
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
    CutFinder cut_finder_;
};

} // namespace scenepress::runtime
