// The part of a Culler that works on buckets with SP_LEVELS. It walks each instance's tree to a list of
// leaves, and each pass then chooses among those. So its work follows what is in view, at the size that it is
// seen.
#pragma once

#include "scenepress/runtime/tasks.hpp"

namespace scenepress::runtime {

class CutFinder {
public:
    /// `layout` is the culler's.
    explicit CutFinder(Owned<VkPipelineLayout> layout) : layout_(std::move(layout)) {}

    /// Sets its members of `constants`. Its transfers must wait for earlier frames.
    void set_plan(Uploader& uploader, ShaderCache& shaders, const TaskPlan& plan, SpFrame& constants);
    /// Whether the plan has a bucket with SP_LEVELS. If not, the passes record nothing.
    bool has_work() const { return depth_ > 0; }

    /// The transfers that begin a pass.
    void clear(VkCommandBuffer commands, uint32_t flags) const;
    /// Its dispatches, with the culler's descriptors bound. Each of the two needs a barrier before and after.
    void choose(VkCommandBuffer commands, uint32_t flags) const;

    bool has_overflowed() const;

private:
    enum List : uint32_t { seeds, even, odd, list_count };

    void create_pipelines(const Gpu& gpu, ShaderCache& shaders);
    void run(VkCommandBuffer commands, VkPipeline pipeline, const SpPass& pass) const;
    void walk(VkCommandBuffer commands, uint32_t flags) const;

    uint32_t depth_ = 0;
    uint32_t bucket_count_ = 0;
    /// Where a walk ends, and where a pass lists what it chose.
    List found_ = even, chosen_ = odd;

    Owned<VkPipelineLayout> layout_;
    Owned<VkPipeline> walk_, spread_, launch_;
    /// For the cluster types of all plans so far.
    std::map<const sp_cluster_type*, Owned<VkPipeline>> choose_;
    /// `TaskPlan::level_types`.
    std::vector<const sp_cluster_type*> types_;
    std::array<GpuBuffer, list_count> lists_;
    GpuBuffer marks_, seen_, page_counts_, history_, overflow_;
};

} // namespace scenepress::runtime
