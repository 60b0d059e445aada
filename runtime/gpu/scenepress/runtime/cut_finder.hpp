// The part of a Culler that works on buckets with SP_LEVELS. It walks each instance's tree to a list of
// leaves, and each pass then chooses among those. So its work follows what is in view, at the size that it is
// seen.
#pragma once

#include "scenepress/runtime/tasks.hpp"

namespace scenepress::runtime {

class CutFinder {
public:
    /// Submits to the queue and waits. Sets its members of `constants`. `layout` is the culler's.
    CutFinder(const Gpu& gpu, ShaderCache& shaders, const TaskPlan& plan, Owned<VkPipelineLayout> layout,
              SpFrame& constants);

    /// One pass, with the culler's descriptors bound. It needs a barrier before and after.
    void choose(VkCommandBuffer commands, uint32_t flags) const;

    bool has_overflowed() const;

private:
    enum List : uint32_t { seeds, even, odd, list_count };

    void create_pipelines(const Gpu& gpu, ShaderCache& shaders, const TaskPlan& plan);
    void run(VkCommandBuffer commands, VkPipeline pipeline, const SpPass& pass) const;
    void walk(VkCommandBuffer commands, uint32_t flags) const;

    uint32_t depth_;
    uint32_t bucket_count_;
    /// Where a walk ends, and where a pass lists what it chose.
    List found_, chosen_;

    Owned<VkPipelineLayout> layout_;
    Owned<VkPipeline> walk_, spread_, launch_;
    /// For each of `TaskPlan::level_types`.
    std::vector<Owned<VkPipeline>> choose_;
    std::array<GpuBuffer, list_count> lists_;
    GpuBuffer marks_, seen_, page_counts_, history_, overflow_;
};

} // namespace scenepress::runtime
