// How many triangles survive the culling of whole clusters, for our blocks and for small meshlets.
#include "meshlets.hpp"
#include "scenepress/scene/document.hpp"
#include "scenepress/scene/transforms.hpp"

#include <glm/ext/matrix_clip_space.hpp>
#include <glm/ext/matrix_transform.hpp>
#include <scenepress/types/dgf.hpp>

namespace scenepress::bench {
namespace {

struct Cluster {
    sp::glsl::SpBounds bounds;
    uint32_t triangles;
};

/// For each primitive.
using Clusters = std::vector<std::vector<Cluster>>;

struct Instance {
    size_t primitive;
    glm::mat4 to_world;
};

struct View {
    glm::vec3 eye;
    glm::mat4 to_clip;
};

Clusters blocks_of(const Scene& welded) {
    Clusters result;
    const Scene encoded = through("{use: dgf}", welded);
    for (const auto& primitive : encoded.primitives) {
        auto& clusters = result.emplace_back();
        const Stream* stream = primitive->find(SP_CLUSTERS);
        for (uint32_t i = 0; stream && i < stream->count; ++i) {
            clusters.push_back(
                {sp::glsl::sp_dgf_bounds(stream->buffer.data(), stream->params, i),
                 sp::glsl::sp_dgf_cluster(stream->buffer.data(), stream->params, i).triangle_count});
        }
    }
    return result;
}

Clusters meshlets_of(const Scene& welded, float cone_weight) {
    Clusters result;
    for (const Triangles& mesh : triangles_of(welded)) {
        auto& clusters = result.emplace_back();
        Meshlets meshlets(mesh.indices.size() / 4, 32, 32);
        for (const meshopt_Meshlet& meshlet : meshlets.build(mesh, cone_weight)) {
            const meshopt_Bounds b = meshlets.bounds(mesh, meshlet);
            clusters.push_back({{std::bit_cast<glm::vec3>(b.center), b.radius, glm::vec3(b.radius),
                                 std::bit_cast<glm::vec3>(b.cone_axis), b.cone_cutoff},
                                meshlet.triangle_count});
        }
    }
    return result;
}

std::vector<Instance> instances_of(const Document& document) {
    const auto transforms = world_transforms(document, local_transforms(document));
    std::vector<Instance> instances;
    for (size_t node = 0; node < transforms.size(); ++node) {
        if (const auto* mesh = document.list("nodes")[node].as_object().if_contains("mesh")) {
            const auto index = mesh->to_number<size_t>();
            for (size_t i = document.first_primitive(index); i < document.first_primitive(index + 1); ++i) {
                instances.push_back({i, transforms[node]});
            }
        }
    }
    return instances;
}

/// Towards the middle from the directions of the box's eight corners: from outside it, and from inside.
std::vector<View> views_of(const Clusters& clusters, std::span<const Instance> instances) {
    glm::vec3 low(INFINITY);
    glm::vec3 high(-INFINITY);
    for (const Instance& instance : instances) {
        for (const Cluster& cluster : clusters[instance.primitive]) {
            const glm::vec3 center(instance.to_world * glm::vec4(cluster.bounds.center, 1));
            low = min(low, center);
            high = max(high, center);
        }
    }
    const glm::vec3 middle = (low + high) / 2.0F;
    const float size = distance(low, high);
    const glm::mat4 projection = glm::perspective(glm::radians(60.0F), 16.0F / 9, size / 1000, size * 4);
    std::vector<View> views;
    for (int corner = 0; corner < 8; ++corner) {
        const glm::vec3 outwards = mix(low, high, glm::bvec3(corner & 1, corner & 2, corner & 4)) - middle;
        for (const glm::vec3 eye : {middle + 2.0F * outwards, middle + 0.4F * outwards}) {
            views.push_back({eye, projection * lookAt(eye, middle, glm::vec3(0, 1, 0))});
        }
    }
    return views;
}

/// In the mesh's own space.
bool survives(const sp::glsl::SpBounds& bounds, glm::vec3 eye, const glm::mat4& clip_rows) {
    for (int side = 0; side < 6; ++side) {
        const glm::vec4 plane = clip_rows[3] + clip_rows[side / 2] * (side % 2 == 0 ? 1.0F : -1.0F);
        const float reach =
            std::min(dot(abs(glm::vec3(plane)), bounds.extent), length(glm::vec3(plane)) * bounds.radius);
        if (dot(plane, glm::vec4(bounds.center, 1)) < -reach) {
            return false;
        }
    }
    const glm::vec3 away = bounds.center - eye;
    return dot(away, bounds.cone_axis) <= bounds.cone_cutoff * length(away) + bounds.radius;
}

double percent_kept(const Clusters& clusters, std::span<const Instance> instances,
                    std::span<const View> views) {
    double kept = 0;
    double all = 0;
    for (const View& view : views) {
        for (const Instance& instance : instances) {
            const glm::vec3 eye(inverse(instance.to_world) * glm::vec4(view.eye, 1));
            const glm::mat4 clip_rows = transpose(view.to_clip * instance.to_world);
            for (const Cluster& cluster : clusters[instance.primitive]) {
                kept += survives(cluster.bounds, eye, clip_rows) ? cluster.triangles : 0;
                all += cluster.triangles;
            }
        }
    }
    return 100 * kept / all;
}

} // namespace

void culling(const Options& options) {
    tabulate("Percent of triangles that survive frustum and cone culling", options,
             [](const Scene& scene) -> Table::Row {
                 const Scene welded = through("{use: weld}", scene);
                 const Clusters meshlets = meshlets_of(welded, 0.25F);
                 const auto instances = instances_of(*scene.document);
                 const auto views = views_of(meshlets, instances);
                 const double ours = percent_kept(blocks_of(welded), instances, views);
                 const double theirs = percent_kept(meshlets, instances, views);
                 return {{"blocks", ours}, {"meshlets 32/32", theirs}, {"ratio", ours / theirs}};
             });
}

} // namespace scenepress::bench
