#include "scenepress/runtime/tasks.hpp"

#include "scenepress/runtime/group_boxes.hpp"
#include "scenepress/scene/error.hpp"

#include <cassert>

namespace scenepress::runtime {
namespace {

/// Vulkan's least limit for the workgroups of a dispatch, and the draws of an indirect call.
constexpr uint64_t max_count = 65535;

void check_pages(uint64_t pages) {
    if (pages > max_count) {
        throw Error("the scene has too many instances: the runtime draws up to 16 million instances of "
                    "primitives, or of groups of 32 clusters");
    }
}

} // namespace

Draw draw_of(const GpuPrimitive& primitive, VkDeviceAddress boxes, uint32_t first_instance,
             uint32_t instance_count, const Tree& tree) {
    const uint32_t index_size = primitive.index_type == VK_INDEX_TYPE_UINT16 ? 2 : 4;
    return {{.streams = primitive.streams,
             .boxes = boxes,
             .groups = tree.depth > 0 ? 1 : group_count(primitive),
             .first_instance = first_instance,
             .instance_count = instance_count,
             .triangles = primitive.triangle_count(),
             // Points and lines reach past their boxes.
             .reach = primitive.triangle_count() > 0 ? 0 : SP_UNBOUNDED},
            {.index_count = primitive.index_count,
             .first_index = static_cast<uint32_t>(primitive.indices.offset / index_size)},
            tree};
}

void TaskPlan::add(const BucketKind& kind, std::span<const Draw> draws) {
    assert(!draws.empty() && (kind.clusters != nullptr) == ((kind.flags & SP_TASK_STAGE) != 0));
    const uint64_t most_draws = kind.tasks_per_workgroup > 1 ? 1 : max_count;
    begin_bucket(kind);
    for (Draw draw : draws) {
        assert(draw.record.groups > 0 && draw.record.instance_count > 0);
        assert((draw.tree.depth > 0) == ((kind.flags & SP_LEVELS) != 0));
        for (uint32_t left = draw.record.instance_count; left > 0;) {
            const uint64_t room = (SP_MAX_BUCKET_TASKS - bucket_tasks_) / draw.record.groups;
            if (room == 0 || buckets_.back().draw_count == most_draws) {
                begin_bucket(kind);
                continue;
            }
            draw.record.instance_count = static_cast<uint32_t>(std::min<uint64_t>(left, room));
            append(draw);
            draw.record.first_instance += draw.record.instance_count;
            left -= draw.record.instance_count;
        }
    }
}

void TaskPlan::begin_bucket(const BucketKind& kind) {
    buckets_.push_back({kind, static_cast<uint32_t>(draws_.size()), 0, pages(), pages()});
    bucket_tasks_ = 0;
}

void TaskPlan::append(Draw draw) {
    Bucket& bucket = buckets_.back();
    draw.record.bucket = static_cast<uint32_t>(buckets_.size() - 1);
    draw.record.first_task = bucket.first_page * SP_PAGE + bucket_tasks_;
    draws_.push_back(draw.record);
    commands_.push_back(draw.command);
    ++bucket.draw_count;
    bucket_tasks_ += draw.record.groups * draw.record.instance_count;
    assert(bucket_tasks_ <= SP_MAX_BUCKET_TASKS);
    if (bucket.kind.flags & SP_LEVELS) {
        add_seeds(draw);
    } else {
        add_pages(bucket);
    }
}

void TaskPlan::add_pages(Bucket& bucket) {
    bucket.end_page = bucket.first_page + static_cast<uint32_t>(divide_up(bucket_tasks_, SP_PAGE));
    check_pages(pages());
    task_draws_.resize(draws_.back().first_task);
    task_draws_.resize(size_t{pages()} * SP_PAGE, static_cast<uint32_t>(draws_.size() - 1));
}

void TaskPlan::add_seeds(const Draw& draw) {
    const uint32_t count = draw.record.instance_count;
    check_pages(divide_up(seeds_.size() + count, SP_PAGE));
    for (uint32_t i = 0; i < count; ++i) {
        seeds_.push_back(
            {0, static_cast<uint32_t>(draws_.size() - 1), draw.record.first_instance + i, draw.tree.root});
    }
    tree_depth_ = std::max(tree_depth_, draw.tree.depth);
    leaves_ += uint64_t{draw.tree.leaves} * count;
    if (std::ranges::count(level_types_, buckets_.back().kind.clusters) == 0) {
        level_types_.push_back(buckets_.back().kind.clusters);
    }
}

uint32_t TaskPlan::list_capacity() const {
    return static_cast<uint32_t>(
        std::min<uint64_t>({leaves_, seeds_.size() + most_leaves_, max_count * SP_PAGE}));
}

} // namespace scenepress::runtime
