#include "scenepress/runtime/draw_plan.hpp"

#include "scenepress/scene/document.hpp"
#include "scenepress/scene/error.hpp"

namespace scenepress::runtime {
namespace {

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
    Planner(const GpuScene& scene, const RenderOptions& options)
        : scene_(scene), options_(options), plan_{TaskPlan(options.most_leaves)} {}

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
        for (const auto& [key, draws] : sorted_) {
            const auto& [alpha, resolver, variant, flags, indices, index_type] = key;
            if (resolver && (plan_.resolves.empty() || plan_.resolves.back().variant != resolver)) {
                plan_.resolves.push_back({*resolver, plan_.tasks.pages() * SP_PAGE});
            }
            const sp_cluster_type* clusters = variant.has_task_stage() ? variant.form.clusters : nullptr;
            plan_.tasks.add({flags, clusters, variant.tasks_per_workgroup(), indices, index_type}, draws);
            plan_.variants.resize(plan_.tasks.buckets().size(), variant);
            if (resolver) {
                plan_.resolves.back().end_task = plan_.tasks.pages() * SP_PAGE;
            }
            if (alpha != Alpha::translucent) {
                plan_.solid_pages = plan_.tasks.pages();
            }
        }
        return std::move(plan_);
    }

private:
    /// A draw that has no bucket yet.
    struct Candidate {
        const GpuPrimitive* primitive;
        Variant variant;
        uint32_t flags;
        Draw draw;

        uint64_t clusters() const {
            return uint64_t{primitive->clusters.clusters} * draw.record.instance_count;
        }
    };

    /// The order of buckets keeps each resolver's together.
    using Key = std::tuple<Alpha, std::optional<Variant>, Variant, uint32_t, VkBuffer, VkIndexType>;

    Draw draw_for(size_t index, const Variant& variant, const MeshInstances& instances) const {
        Draw draw = scene_.stored().draw(index, instances.first, instances.count);
        draw.record.material = static_cast<uint32_t>(scene_.material_of(index));
        if (variant.morphed || variant.joint_sets > 0) {
            draw.record.reach = SP_UNBOUNDED;
        } else if (variant.application_instances && !options_.deform_glsl.empty()) {
            draw.record.reach =
                std::max({draw.record.reach, options_.deform_reach, std::numeric_limits<float>::min()});
        }
        return draw;
    }

    void add_primitive(size_t index, const MeshInstances& instances, bool from_application) {
        const GpuPrimitive& primitive = scene_.geometry().primitives[index];
        const MaterialTraits& material = scene_.materials().traits[scene_.material_of(index)];
        const bool has_levels = scene_.levels().tree(index).depth > 0;
        // Instances with levels share no workgroup, however many they are.
        Variant variant =
            choose_variant(primitive, material, options_, from_application, has_levels ? 1 : instances.count);
        const Draw draw = draw_for(index, variant, instances);
        const bool indexed = !primitive.form.clusters;
        for (const Alpha alpha : passes_of(material)) {
            if (alpha == Alpha::translucent && options_.color_formats.empty()) {
                continue;
            }
            variant.alpha = alpha;
            const uint32_t flags = (material.double_sided ? SP_DOUBLE_SIDED : 0) |
                                   (alpha == Alpha::translucent ? SP_TRANSLUCENT_BUCKET : 0) |
                                   (from_application ? SP_APPLICATION_INSTANCES : 0) |
                                   (indexed ? SP_INDEXED : 0) | (has_levels ? SP_LEVELS : 0) |
                                   (variant.has_task_stage() ? SP_TASK_STAGE : 0);
            for (const uint32_t side : {0U, SP_MIRRORED}) {
                if (side == SP_MIRRORED ? instances.mirrored : instances.unmirrored) {
                    candidates_.push_back({&primitive, variant, flags | side, draw});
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
               candidate.draw.record.reach == 0 && !(candidate.flags & SP_LEVELS);
    }

    /// A task is dense if it has few pixels for each cluster. Those go to the visibility pass, if any do.
    void sort_candidates() {
        std::map<Variant, uint64_t> clusters;
        for (const Candidate& candidate : candidates_) {
            if (can_identify(candidate)) {
                clusters[resolver_of(candidate.variant)] += candidate.clusters();
            }
        }
        for (const Candidate& candidate : candidates_) {
            if (candidate.flags & SP_LEVELS) {
                add(candidate, candidate.variant, 0, {});
                continue;
            }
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

    /// A cluster of up to SP_LANES vertices is narrow, and any other is wide. A mesh shader with room for
    /// only narrow ones is much the quicker, so where most clusters are narrow they get a pipeline of their
    /// own.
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
            .push_back(candidate.draw);
    }

    const GpuScene& scene_;
    const RenderOptions& options_;
    std::vector<Candidate> candidates_;
    std::map<Key, std::vector<Draw>> sorted_;
    DrawPlan plan_;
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
