#include "scenepress/runtime/draw_plan.hpp"

#include "scenepress/scene/document.hpp"
#include "scenepress/scene/error.hpp"

namespace scenepress::runtime {
namespace {

/// Vulkan's least limits: workgroups in one mesh-shading call, and workgroups or draws in any other.
constexpr uint64_t max_bucket_tasks = (1 << 22) - SP_PAGE;
constexpr uint64_t max_count = 65535;
/// Fewer are not worth a second pipeline.
constexpr uint64_t min_split_clusters = 256;

std::vector<Alpha> passes_of(const MaterialTraits& material) {
    if (material.alpha_mode != AlphaMode::blend) {
        return {material.alpha_mode == AlphaMode::mask ? Alpha::mask : Alpha::opaque};
    }
    return material.alpha < SP_SOLID_ALPHA ? std::vector{Alpha::translucent}
                                           : std::vector{Alpha::solid, Alpha::translucent};
}

class Planner {
public:
    Planner(const GpuScene& scene, const RenderOptions& options) : scene_(scene), options_(options) {}

    void add_mesh(size_t mesh, const MeshInstances& instances, bool from_application) {
        const Document& document = scene_.document();
        for (size_t i = document.first_primitive(mesh); i < document.first_primitive(mesh + 1); ++i) {
            const GpuPrimitive& primitive = scene_.geometry().primitives[i];
            if (instances.count > 0 && primitive.index_count > 0 && !primitive.box.empty()) {
                add_primitive(i, instances, from_application);
            }
        }
    }

    DrawPlan finish() {
        sort_candidates();
        for (const auto& [key, entries] : sorted_) {
            const auto& [alpha, resolver, variant, flags, indices, index_type] = key;
            const sp_cluster_type* clusters = variant.has_task_stage() ? variant.form.clusters : nullptr;
            if (plan_.page_runs.empty() || plan_.page_runs.back().clusters != clusters) {
                plan_.page_runs.push_back({clusters, plan_.pages});
            }
            if (resolver && (plan_.resolves.empty() || plan_.resolves.back().variant != resolver)) {
                plan_.resolves.push_back({*resolver, plan_.pages * SP_PAGE});
            }
            begin_bucket({variant, flags, indices, index_type});
            for (const Entry& entry : entries) {
                append(entry);
            }
            plan_.page_runs.back().end_page = plan_.pages;
            if (resolver) {
                plan_.resolves.back().end_task = plan_.pages * SP_PAGE;
            }
        }
        return std::move(plan_);
    }

private:
    struct Entry {
        SpDraw draw;
        SpIndexedCommand command;
    };

    /// A draw that has no bucket yet.
    struct Candidate {
        const GpuPrimitive* primitive;
        Variant variant;
        uint32_t flags;
        Entry entry;

        uint64_t clusters() const {
            return uint64_t{primitive->clusters.clusters} * entry.draw.instance_count;
        }
    };

    /// The order of buckets keeps each resolver's together.
    using Key = std::tuple<Alpha, std::optional<Variant>, Variant, uint32_t, VkBuffer, VkIndexType>;

    Entry entry_for(size_t index, const Variant& variant, const MeshInstances& instances) const {
        const GpuPrimitive& primitive = scene_.geometry().primitives[index];
        // Points and lines reach past their boxes, and skins and morphs can move anywhere.
        const bool can_cull = primitive.triangle_count() > 0 && !variant.morphed && variant.joint_sets == 0;
        const bool deformed = variant.application_instances && !options_.deform_glsl.empty();
        const float reach = deformed ? std::max(options_.deform_reach, std::numeric_limits<float>::min()) : 0;
        const uint32_t index_size = primitive.index_type == VK_INDEX_TYPE_UINT16 ? 2 : 4;
        return {{.streams = primitive.streams,
                 .boxes = scene_.boxes_of(index),
                 .groups = group_count(primitive),
                 .first_instance = instances.first,
                 .instance_count = instances.count,
                 .material = static_cast<uint32_t>(scene_.material_of(index)),
                 .triangles = primitive.triangle_count(),
                 .reach = can_cull ? reach : SP_UNBOUNDED},
                {.index_count = primitive.index_count,
                 .first_index = static_cast<uint32_t>(primitive.indices.offset / index_size)}};
    }

    void add_primitive(size_t index, const MeshInstances& instances, bool from_application) {
        const GpuPrimitive& primitive = scene_.geometry().primitives[index];
        const MaterialTraits& material = scene_.materials().traits[scene_.material_of(index)];
        Variant variant = choose_variant(primitive, material, options_, from_application, instances.count);
        const Entry entry = entry_for(index, variant, instances);
        const bool indexed = !primitive.form.clusters;
        for (const Alpha alpha : passes_of(material)) {
            if (alpha == Alpha::translucent && options_.color_formats.empty()) {
                continue;
            }
            variant.alpha = alpha;
            const uint32_t flags = (material.double_sided ? SP_DOUBLE_SIDED : 0) |
                                   (alpha == Alpha::translucent ? SP_TRANSLUCENT_BUCKET : 0) |
                                   (from_application ? SP_APPLICATION_INSTANCES : 0) |
                                   (indexed ? SP_INDEXED : 0) |
                                   (variant.has_task_stage() ? SP_TASK_STAGE : 0);
            for (const uint32_t side : {0U, SP_MIRRORED}) {
                if (side == SP_MIRRORED ? instances.mirrored : instances.unmirrored) {
                    candidates_.push_back({&primitive, variant, flags | side, entry});
                }
            }
        }
    }

    bool can_identify(const Candidate& candidate) const {
        const Variant& variant = candidate.variant;
        // A normal alone is as quick to decode for each vertex.
        const bool is_costly = variant.colors || !variant.uv_sets.empty();
        return is_costly && options_.fragment_glsl.empty() && !options_.color_formats.empty() &&
               variant.alpha == Alpha::opaque && variant.form.cluster_positions && variant.has_task_stage() &&
               candidate.entry.draw.reach == 0;
    }

    void sort_candidates() {
        std::map<Variant, uint64_t> clusters;
        for (const Candidate& candidate : candidates_) {
            if (can_identify(candidate)) {
                clusters[resolver_of(candidate.variant)] += candidate.clusters();
            }
        }
        for (const Candidate& candidate : candidates_) {
            const auto resolver =
                can_identify(candidate) ? std::optional(resolver_of(candidate.variant)) : std::nullopt;
            if (resolver && clusters[*resolver] >= options_.visibility.min_clusters) {
                add(candidate, candidate.variant, SP_NO_DENSE, {});
                add_by_width(candidate, identifier_of(candidate.variant), SP_ONLY_DENSE, resolver);
            } else {
                add_by_width(candidate, candidate.variant, 0, {});
            }
        }
    }

    /// A mesh shader with room for only SP_LANES vertices is much the quicker, so where most clusters fit
    /// that, they get a pipeline of their own.
    void add_by_width(const Candidate& candidate, Variant variant, uint32_t flags,
                      const std::optional<Variant>& resolver) {
        const GpuPrimitive& primitive = *candidate.primitive;
        const bool split = variant.max_vertices > SP_LANES && candidate.clusters() >= min_split_clusters &&
                           primitive.vertex_count <= uint64_t{primitive.clusters.clusters} * SP_LANES;
        add(candidate, variant, flags | (split ? SP_NO_NARROW : 0), resolver);
        if (split) {
            variant.max_vertices = SP_LANES;
            add(candidate, variant, flags | SP_NO_WIDE, resolver);
        }
    }

    void add(const Candidate& candidate, const Variant& variant, uint32_t more_flags,
             const std::optional<Variant>& resolver) {
        const GpuPrimitive& primitive = *candidate.primitive;
        sorted_[{variant.alpha, resolver, variant, candidate.flags | more_flags,
                 candidate.flags & SP_INDEXED ? primitive.indices.buffer : nullptr, primitive.index_type}]
            .push_back(candidate.entry);
    }

    void begin_bucket(Bucket bucket) {
        bucket.first_draw = static_cast<uint32_t>(plan_.draws.size());
        bucket.draw_count = 0;
        plan_.bucket_records.push_back({.first_page = plan_.pages,
                                        .end_page = plan_.pages,
                                        .tasks_per_workgroup = bucket.variant.tasks_per_workgroup(),
                                        .flags = bucket.flags});
        plan_.buckets.push_back(std::move(bucket));
        bucket_tasks_ = 0;
    }

    /// Goes on in new buckets where one cannot hold all instances.
    void append(Entry entry) {
        for (uint32_t left = entry.draw.instance_count; left > 0;) {
            const uint64_t room = (max_bucket_tasks - bucket_tasks_) / entry.draw.groups;
            // Instances that share a workgroup must be of one draw.
            const uint64_t most_draws = plan_.buckets.back().variant.slot ? 1 : max_count;
            if (room == 0 || plan_.buckets.back().draw_count == most_draws) {
                begin_bucket(plan_.buckets.back());
                continue;
            }
            entry.draw.instance_count = static_cast<uint32_t>(std::min<uint64_t>(left, room));
            append_whole(entry);
            entry.draw.first_instance += entry.draw.instance_count;
            left -= entry.draw.instance_count;
        }
    }

    void append_whole(Entry entry) {
        SpBucket& record = plan_.bucket_records.back();
        entry.draw.bucket = static_cast<uint32_t>(plan_.buckets.size() - 1);
        entry.draw.first_task = record.first_page * SP_PAGE + bucket_tasks_;
        plan_.draws.push_back(entry.draw);
        plan_.commands.push_back(entry.command);
        ++plan_.buckets.back().draw_count;
        bucket_tasks_ += entry.draw.groups * entry.draw.instance_count;
        plan_.pages = record.end_page =
            record.first_page + static_cast<uint32_t>(divide_up(bucket_tasks_, SP_PAGE));
        if (!(record.flags & SP_TRANSLUCENT_BUCKET)) {
            plan_.solid_pages = plan_.pages;
        }
        if (plan_.pages > max_count) {
            throw Error("the scene has too many instances: the runtime draws up to 16 million instances of "
                        "primitives, or of groups of 32 clusters");
        }
        plan_.task_draws.resize(entry.draw.first_task);
        plan_.task_draws.resize(size_t{plan_.pages} * SP_PAGE, static_cast<uint32_t>(plan_.draws.size() - 1));
    }

    const GpuScene& scene_;
    const RenderOptions& options_;
    std::vector<Candidate> candidates_;
    std::map<Key, std::vector<Entry>> sorted_;
    DrawPlan plan_;
    uint32_t bucket_tasks_ = 0;
};

} // namespace

DrawPlan plan_draws(const GpuScene& scene, const RenderOptions& options) {
    Planner planner(scene, options);
    const std::vector<MeshInstances>& meshes = scene.rig().meshes();
    for (size_t mesh = 0; options.draw_nodes && mesh < meshes.size(); ++mesh) {
        planner.add_mesh(mesh, meshes[mesh], false);
    }
    for (const InstanceRun& run : options.instances) {
        if (run.mesh >= meshes.size()) {
            throw Error("there is no mesh " + std::to_string(run.mesh) + " to draw instances of");
        }
        planner.add_mesh(run.mesh, {run.first, run.count, run.may_mirror, true}, true);
    }
    return planner.finish();
}

} // namespace scenepress::runtime
