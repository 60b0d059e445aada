// Where an engine starts: primitives that enter and leave GPU memory at any time. docs/engines.md shows a
// frame.
#pragma once

#include "scenepress/runtime/group_boxes.hpp"
#include "scenepress/runtime/streamer.hpp"
#include "scenepress/runtime/tasks.hpp"

namespace scenepress::runtime {

/// Primitives that were added together, and are removed together.
struct StoredGeometry {
    Geometry geometry;
    GroupBoxes boxes;
    std::shared_ptr<const PlacedLevels> levels;

    /// For `TaskPlan::add`: a primitive with a run of the frame's instances. It must have indices or
    /// clusters.
    Draw draw(size_t primitive, uint32_t first_instance, uint32_t instance_count) const;
    /// The kind of bucket that takes that draw. Add flags such as SP_DOUBLE_SIDED and SP_MIRRORED to it.
    BucketKind kind(size_t primitive) const;
    /// Streams, their records, culling boxes and the index of levels; not the parts that are streamed.
    uint64_t bytes() const { return geometry.bytes() + boxes.bytes() + levels->bytes(); }
};

/// For one thread at a time. All that it records must be submitted, to one queue and in the order of the
/// calls, outside any render pass, and not between a culler's `begin_frame` and `end_frame`.
class GeometryStore {
public:
    /// All parts that are streamed share a pool of so many bytes, which is allocated when the first source is
    /// added. `shaders` must outlive the store, and the store its commands.
    GeometryStore(const Gpu& gpu, ShaderCache& shaders, uint64_t pool_bytes = 0);
    GeometryStore(const GeometryStore&) = delete;
    GeometryStore& operator=(const GeometryStore&) = delete;

    /// The primitives must have passed `validate`. They are copied, but their types must outlive the store,
    /// and sources are read until they are removed. Without mesh shaders, clusters are expanded and sources
    /// are an Error. It changes the compute pipeline and finishes the uploader. If it throws, nothing was
    /// added.
    const StoredGeometry& add(Uploader& uploader,
                              std::span<const std::shared_ptr<const Primitive>> primitives,
                              const PartSources& sources = {});
    /// No later frame may have a plan that draws it. Its buffers are freed with what the uploader keeps. A
    /// part that is being read is finished, and dropped.
    void remove(Uploader& uploader, const StoredGeometry& stored);

    /// Sets a frame's addresses for levels of detail and streaming. Call it for each frame.
    void describe(SpFrame& frame) const;

    /// As `Streamer::record`, `settle` and `statistics`. They do nothing until a source has been added.
    void stream(VkCommandBuffer commands);
    void settle();
    std::optional<StreamingStatistics> streaming() const;

private:
    Geometry expanded(Uploader& uploader, const Geometry& geometry,
                      std::span<const std::shared_ptr<const Primitive>> primitives);

    Gpu gpu_;
    ShaderCache& shaders_;
    uint64_t pool_bytes_;
    GroupBoxes::Pipelines box_pipelines_;
    Levels levels_;
    std::optional<Streamer> streamer_;
    std::map<const StoredGeometry*, std::shared_ptr<const StoredGeometry>> stored_;
};

} // namespace scenepress::runtime
