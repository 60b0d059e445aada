#include "scenepress/runtime/gpu_scene.hpp"

#include "scenepress/gltf/gltf.hpp"
#include "scenepress/io/utf8.hpp"
#include "scenepress/scene/document.hpp"
#include "scenepress/scene/error.hpp"

#include <scenepress/sdk/lookup.hpp>

#include <algorithm>
#include <cstring>

namespace scenepress::runtime {
namespace {

GpuScene load(const Gpu& gpu, ShaderCache& shaders, const TypesAndCodecs& types,
              const std::filesystem::path& file, std::optional<uint64_t> pool_bytes) {
    if (!is_gltf(file)) {
        throw Error(to_text(file) + ": only .glb and .gltf files are drawn; `scenepress compress` makes one");
    }
    InputFiles files(file);
    const StreamedScene read = pool_bytes ? open_gltf(file, types) : StreamedScene{read_gltf(files, types)};
    try {
        return {gpu, shaders, types, read.scene, read.sources, pool_bytes.value_or(0)};
    } catch (const Error& error) {
        // Those of a source name the file already.
        const std::string place = to_text(file) + ": ";
        throw Error((std::string_view(error.what()).starts_with(place) ? "" : place) + error.what());
    }
}

template <class Record>
void write_changes(VkCommandBuffer commands, const GpuBuffer& buffer, const std::vector<Record>& old,
                   const std::vector<Record>& now) {
    constexpr size_t step = 4096;
    const auto before = std::as_bytes(std::span(old));
    const auto after = std::as_bytes(std::span(now));
    for (size_t offset = 0; offset < after.size(); offset += step) {
        const auto piece = after.subspan(offset, std::min(step, after.size() - offset));
        if (std::memcmp(piece.data(), &before[offset], piece.size()) != 0) {
            update_buffer(commands, buffer, offset, piece);
        }
    }
}

std::vector<SpMaterial> material_records(const Materials& materials, const Pose& pose) {
    std::vector<SpMaterial> records = materials.rest;
    for (const auto& [index, material] : pose.materials) {
        read_factors(material, records[index]);
    }
    return records;
}

/// The joint that takes `point` nearest to where they take it on average. The first may be a swinging foot.
glm::dmat4 typical_joint(std::span<const glm::mat3x4> joints, glm::vec3 point) {
    const auto moved = [&](const glm::mat3x4& rows) { return glm::vec4(point, 1) * rows; };
    glm::vec3 mean(0);
    for (const glm::mat3x4& joint : joints) {
        mean += moved(joint) / static_cast<float>(joints.size());
    }
    const auto distance = [&](const glm::mat3x4& joint) { return glm::distance(moved(joint), mean); };
    return glm::transpose(glm::dmat4(std::ranges::min(joints, {}, distance)));
}

} // namespace

GpuScene::GpuScene(const Gpu& gpu, ShaderCache& shaders, const TypesAndCodecs& types,
                   const std::filesystem::path& file)
    : GpuScene(load(gpu, shaders, types, file, std::nullopt)) {}

GpuScene::GpuScene(const Gpu& gpu, ShaderCache& shaders, const TypesAndCodecs& types,
                   const std::filesystem::path& file, uint64_t pool_bytes)
    : GpuScene(load(gpu, shaders, types, file, pool_bytes)) {}

GpuScene::GpuScene(const Gpu& gpu, ShaderCache& shaders, const TypeRegistry& types, const Scene& scene)
    : GpuScene(gpu, shaders, types, scene, {}, 0) {}

GpuScene::GpuScene(const Gpu& gpu, ShaderCache& shaders, const TypeRegistry& types, const Scene& scene,
                   const PartSources& sources, uint64_t pool_bytes)
    : gpu_(gpu), document_(scene.document), rig_(scene, types), pose_(rig_.rest()),
      store_(std::make_shared<GeometryStore>(gpu, shaders, pool_bytes)) {
    Uploader uploader(gpu);
    stored_ = &store_->add(uploader, scene.primitives, sources);
    materials_ = upload_materials(uploader, scene, rig_.animations());
    instances_ = uploader.upload(pose_.instances);
    joints_ = uploader.upload(pose_.joints);
    weights_ = uploader.upload(pose_.weights);
    uploader.finish();
}

void GpuScene::set_pose(VkCommandBuffer commands, const Moment& moment) {
    Pose pose = rig_.pose(moment);
    barrier(commands, work::geometry, work::transfer);
    write_changes(commands, instances_, pose_.instances, pose.instances);
    write_changes(commands, joints_, pose_.joints, pose.joints);
    write_changes(commands, weights_, pose_.weights, pose.weights);
    write_changes(commands, materials_.records, material_records(materials_, pose_),
                  material_records(materials_, pose));
    pose_ = std::move(pose);
}

void GpuScene::stream(VkCommandBuffer commands) {
    store_->stream(commands);
}

void GpuScene::settle() {
    store_->settle();
}

std::optional<StreamingStatistics> GpuScene::streaming() const {
    return store_->streaming();
}

uint64_t GpuScene::geometry_bytes() const {
    const StreamingStatistics streamed = streaming().value_or(StreamingStatistics{});
    return stored_->bytes() + streamed.root_bytes + streamed.resident_bytes;
}

Camera GpuScene::camera(size_t index) const {
    const auto animated = pose_.cameras.find(index);
    return scene_camera(*document_, pose_.worlds, index,
                        animated == pose_.cameras.end() ? nullptr : &animated->second);
}

size_t GpuScene::material_of(size_t primitive) const {
    const boost::json::value* material = document_->primitive(primitive).if_contains("material");
    return std::min(material ? sp::lookup::index(*material) : SIZE_MAX, materials_.traits.size() - 1);
}

void GpuScene::describe(SpFrame& frame) const {
    frame.materials = materials_.records.address;
    frame.instances = instances_.address;
    frame.joints = joints_.address;
    frame.weights = weights_.address;
    store_->describe(frame);
}

Box GpuScene::box() const {
    Box all;
    for (size_t i = 0; i < geometry().primitives.size(); ++i) {
        const MeshInstances& mesh = rig_.meshes()[document_->mesh_of(i)];
        for (const SpInstance& instance : std::span(pose_.instances).subspan(mesh.first, mesh.count)) {
            glm::dmat4 transform = transform_of(instance);
            if (instance.data.y > 0) {
                transform *= typical_joint(std::span(pose_.joints).subspan(instance.data.x, instance.data.y),
                                           geometry().primitives[i].box.center());
            }
            all.add(geometry().primitives[i].box, transform);
        }
    }
    return all;
}

uint64_t GpuScene::triangle_count() const {
    uint64_t count = 0;
    for (size_t i = 0; i < geometry().primitives.size(); ++i) {
        const Tree& tree = levels().tree(i);
        count += (tree.depth > 0 ? tree.triangles : geometry().primitives[i].triangle_count()) *
                 rig_.meshes()[document_->mesh_of(i)].count;
    }
    return count;
}

} // namespace scenepress::runtime
