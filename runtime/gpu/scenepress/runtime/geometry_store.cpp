#include "scenepress/runtime/geometry_store.hpp"

#include "scenepress/runtime/expansion.hpp"
#include "scenepress/scene/error.hpp"

#include <algorithm>

namespace scenepress::runtime {

Draw StoredGeometry::draw(size_t primitive, uint32_t first_instance, uint32_t instance_count) const {
    return draw_of(geometry.primitives[primitive], boxes.address(primitive), first_instance, instance_count,
                   levels->tree(primitive));
}

BucketKind StoredGeometry::kind(size_t primitive) const {
    const GpuPrimitive& own = geometry.primitives[primitive];
    const uint32_t flags = levels->tree(primitive).depth > 0 ? SP_LEVELS : 0;
    if (own.form.clusters) {
        return {flags | SP_TASK_STAGE, own.form.clusters};
    }
    return {.flags = flags | SP_INDEXED, .indices = own.indices.buffer, .index_type = own.index_type};
}

GeometryStore::GeometryStore(const Gpu& gpu, ShaderCache& shaders, uint64_t pool_bytes)
    : gpu_(gpu), shaders_(shaders), pool_bytes_(pool_bytes) {}

const StoredGeometry& GeometryStore::add(Uploader& uploader,
                                         std::span<const std::shared_ptr<const Primitive>> primitives,
                                         const PartSources& sources) {
    if (!sources.empty() && sources.size() != primitives.size()) {
        throw Error("there must be a source or a null for each primitive, or no sources at all");
    }
    if (!sources.empty() && !gpu_.mesh_shaders) {
        throw Error("streaming needs mesh shaders; without them, draw the scene without a pool");
    }
    const auto stored = std::make_shared<StoredGeometry>(upload_geometry(uploader, primitives, sources));
    Geometry& geometry = stored->geometry;
    const auto has_clusters = [](const GpuPrimitive& primitive) {
        return primitive.form.clusters != nullptr;
    };
    if (!gpu_.mesh_shaders && std::ranges::any_of(geometry.primitives, has_clusters)) {
        geometry = expanded(uploader, geometry, primitives);
    }
    stored->boxes = GroupBoxes(uploader, shaders_, geometry, box_pipelines_);
    stored->levels = std::make_shared<PlacedLevels>(levels_.add(uploader, geometry, primitives, sources));
    try {
        if (!sources.empty() && !streamer_) {
            streamer_.emplace(gpu_, levels_, pool_bytes_);
        }
        if (streamer_) {
            streamer_->add(uploader, geometry, stored->levels, sources);
        }
    } catch (...) {
        levels_.remove(uploader, *stored->levels);
        throw;
    }
    uploader.finish();
    return *(stored_[stored.get()] = stored);
}

Geometry GeometryStore::expanded(Uploader& uploader, const Geometry& geometry,
                                 std::span<const std::shared_ptr<const Primitive>> primitives) {
    const auto expansion = std::make_shared<Expansion>(uploader, shaders_, geometry, primitives);
    uploader.keep(expansion);
    barrier(uploader.commands(), work::transfer, work::compute);
    expansion->record(uploader.commands());
    return expansion->as_geometry(uploader, geometry, primitives.front()->types());
}

void GeometryStore::remove(Uploader& uploader, const StoredGeometry& stored) {
    const auto entry = stored_.extract(&stored);
    if (!entry) {
        throw Error("that geometry is not in this store");
    }
    uploader.keep(entry.mapped());
    if (streamer_) {
        streamer_->remove(uploader, *stored.levels);
    }
    levels_.remove(uploader, *stored.levels);
}

void GeometryStore::describe(SpFrame& frame) const {
    levels_.describe(frame);
    if (streamer_) {
        streamer_->describe(frame);
    }
}

void GeometryStore::stream(VkCommandBuffer commands) {
    if (streamer_) {
        streamer_->record(commands);
    }
}

void GeometryStore::settle() {
    if (streamer_) {
        streamer_->settle();
    }
}

std::optional<StreamingStatistics> GeometryStore::streaming() const {
    return streamer_ ? std::optional(streamer_->statistics()) : std::nullopt;
}

} // namespace scenepress::runtime
