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

struct DrawPlan {
    /// Translucent ones come last.
    std::vector<Bucket> buckets;
    std::vector<SpBucket> bucket_records;
    std::vector<SpDraw> draws;
    std::vector<SpIndexedCommand> commands;
    uint32_t pages = 0;
    uint32_t solid_pages = 0;
};

DrawPlan plan_draws(const GpuScene& scene, const RenderOptions& options);

} // namespace scenepress::runtime
