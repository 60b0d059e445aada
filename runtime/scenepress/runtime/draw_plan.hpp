// A scene's draws, sorted into buckets that each take one indirect call. It is made once, not for each frame.
#pragma once

#include "scenepress/runtime/gpu_scene.hpp"
#include "scenepress/runtime/variant.hpp"

namespace scenepress::runtime {

struct Bucket {
    Variant variant;
    uint32_t flags = 0;
    VkBuffer indices{};
    VkIndexType index_type{};
    uint32_t first_draw = 0;
    uint32_t draw_count = 0;
};

/// Shades the pixels that a run of tasks left in the visibility image.
struct Resolve {
    Variant variant;
    uint32_t first_task = 0;
    uint32_t end_task = 0;
};

/// Pages of tasks that one shader culls. The type is null where there is no task stage.
struct PageRun {
    const sp_cluster_type* clusters = nullptr;
    uint32_t first_page = 0;
    uint32_t end_page = 0;
};

struct DrawPlan {
    /// Translucent ones come last.
    std::vector<Bucket> buckets;
    std::vector<SpBucket> bucket_records;
    std::vector<SpDraw> draws;
    std::vector<SpIndexedCommand> commands;
    /// The draw of each task, in all pages.
    std::vector<uint32_t> task_draws;
    std::vector<PageRun> page_runs;
    std::vector<Resolve> resolves;
    uint32_t pages = 0;
    uint32_t solid_pages = 0;
};

DrawPlan plan_draws(const GpuScene& scene, const RenderOptions& options);

} // namespace scenepress::runtime
