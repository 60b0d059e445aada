#pragma once

#include "scenepress/gltf/streamed_scene.hpp"
#include "scenepress/runtime/camera.hpp"
#include "scenepress/runtime/geometry_store.hpp"
#include "scenepress/runtime/materials.hpp"
#include "scenepress/runtime/rig.hpp"

namespace scenepress::runtime {

/// A scene in GPU memory. It keeps none of the file's bytes on the CPU, unless it streams them.
class GpuScene {
public:
    /// Reads and validates a .gltf or .glb file. On a device without mesh shaders, clusters are expanded
    /// once.
    GpuScene(const Gpu& gpu, ShaderCache& shaders, const TypesAndCodecs& types,
             const std::filesystem::path& file);
    /// The primitives must have passed `validate`, as those from `read_gltf` and from pipelines have.
    GpuScene(const Gpu& gpu, ShaderCache& shaders, const TypeRegistry& types, const Scene& scene);

    /// Streams the primitives that have levels of detail, through a pool of so many bytes. Call `stream` in
    /// each frame. It needs mesh shaders, and `types` must outlive the scene.
    GpuScene(const Gpu& gpu, ShaderCache& shaders, const TypesAndCodecs& types,
             const std::filesystem::path& file, uint64_t pool_bytes);
    GpuScene(const Gpu& gpu, ShaderCache& shaders, const TypeRegistry& types, const Scene& scene,
             const PartSources& sources, uint64_t pool_bytes);

    /// As `Streamer::record` and `Streamer::settle`. They do nothing if nothing is streamed.
    void stream(VkCommandBuffer commands);
    void settle();
    std::optional<StreamingStatistics> streaming() const;

    /// Sets the nodes, joints, morph weights and materials for later frames. Only what has changed is
    /// written, by transfers that wait for earlier `work::geometry`.
    void set_pose(VkCommandBuffer commands, const Moment& moment);

    const Gpu& gpu() const { return gpu_; }
    const Document& document() const { return *document_; }
    const StoredGeometry& stored() const { return *stored_; }
    const Geometry& geometry() const { return stored_->geometry; }
    const GroupBoxes& boxes() const { return stored_->boxes; }
    const PlacedLevels& levels() const { return *stored_->levels; }
    const Materials& materials() const { return materials_; }
    const Rig& rig() const { return rig_; }
    const Pose& pose() const { return pose_; }
    /// The document's camera `index`, in the current pose.
    Camera camera(size_t index) const;

    size_t material_of(size_t primitive) const;
    /// Sets the frame's addresses of the scene's records.
    void describe(SpFrame& frame) const;

    /// Around the nodes' meshes in the current pose. Skins and morphs are only roughly allowed for.
    Box box() const;
    /// In all instances of the nodes' meshes, at their finest.
    uint64_t triangle_count() const;
    /// Streams, their records, culling boxes and the index of levels. Of a pool, only what is in use.
    uint64_t geometry_bytes() const;

private:
    Gpu gpu_;
    std::shared_ptr<const Document> document_;
    Rig rig_;
    Pose pose_;
    std::shared_ptr<GeometryStore> store_;
    const StoredGeometry* stored_ = nullptr;
    Materials materials_;
    GpuBuffer instances_;
    GpuBuffer joints_;
    GpuBuffer weights_;
};

} // namespace scenepress::runtime
