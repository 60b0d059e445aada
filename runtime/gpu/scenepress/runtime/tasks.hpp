// The work of a frame, numbered once for culling to choose from.
//   draw    one primitive with a run of instances
//   task    one group of clusters of one instance of a draw: what culling keeps or drops
//   bucket  draws that share a pipeline, and take one indirect call
//   page    SP_PAGE tasks, which one workgroup culls. Each bucket starts on a new page.
// A bucket with SP_LEVELS has no pages. Each of its instances is a seed, from which a frame finds its tasks.
#pragma once

#include "scenepress/runtime/geometry.hpp"
#include "scenepress/runtime/level_index.hpp"

namespace scenepress::runtime {

struct Draw {
    SpDraw record;
    /// For a primitive without clusters.
    SpIndexedCommand command;
    /// For a primitive with levels of detail.
    Tree tree;
};

/// A draw that may be culled, with material 0. `boxes` is the primitive's `GroupBoxes::address`, and `tree`
/// its `Levels::tree`. If that has any depth, the bucket needs SP_LEVELS.
Draw draw_of(const GpuPrimitive& primitive, VkDeviceAddress boxes, uint32_t first_instance,
             uint32_t instance_count, const Tree& tree = {});

/// What a bucket's draws have in common.
struct BucketKind {
    /// The bucket flags of records.glsl.
    uint32_t flags = 0;
    /// With SP_TASK_STAGE, the type of the draws' clusters. Otherwise null.
    const sp_cluster_type* clusters = nullptr;
    /// More than 1 where instances share a mesh workgroup. Each draw then gets a bucket of its own.
    uint32_t tasks_per_workgroup = 1;
    /// With SP_INDEXED.
    VkBuffer indices{};
    VkIndexType index_type{};

    bool operator==(const BucketKind&) const = default;
};

struct Bucket {
    BucketKind kind;
    uint32_t first_draw = 0;
    uint32_t draw_count = 0;
    uint32_t first_page = 0;
    uint32_t end_page = 0;
};

class TaskPlan {
public:
    /// A frame may meet `most_leaves` leaves in all trees, and one more for each seed. Each takes 40 bytes.
    explicit TaskPlan(uint32_t most_leaves = 1 << 20) : most_leaves_(most_leaves) {}

    /// Adds one bucket, or several where Vulkan's limits call for that. Each draw must have an instance and a
    /// group. Throws an Error past 16 million tasks in all.
    void add(const BucketKind& kind, std::span<const Draw> draws);

    const std::vector<Bucket>& buckets() const { return buckets_; }
    const std::vector<SpDraw>& draws() const { return draws_; }
    const std::vector<SpIndexedCommand>& commands() const { return commands_; }
    /// The draw of each task, in all pages.
    const std::vector<uint32_t>& task_draws() const { return task_draws_; }
    uint32_t pages() const { return buckets_.empty() ? 0 : buckets_.back().end_page; }

    const std::vector<SpTask>& seeds() const { return seeds_; }
    /// Of the deepest tree.
    uint32_t tree_depth() const { return tree_depth_; }
    /// The tasks that a list must hold.
    uint32_t list_capacity() const;
    /// The cluster types of the buckets with SP_LEVELS, each once. Null stands for none.
    const std::vector<const sp_cluster_type*>& level_types() const { return level_types_; }

private:
    void begin_bucket(const BucketKind& kind);
    void append(Draw draw);
    void add_pages(Bucket& bucket);
    void add_seeds(const Draw& draw);

    std::vector<Bucket> buckets_;
    std::vector<SpDraw> draws_;
    std::vector<SpIndexedCommand> commands_;
    std::vector<uint32_t> task_draws_;
    /// In the last bucket.
    uint32_t bucket_tasks_ = 0;

    uint32_t most_leaves_;
    std::vector<SpTask> seeds_;
    std::vector<const sp_cluster_type*> level_types_;
    uint32_t tree_depth_ = 0;
    /// Of all seeds.
    uint64_t leaves_ = 0;
};

} // namespace scenepress::runtime
