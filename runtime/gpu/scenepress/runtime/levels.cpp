#include "scenepress/runtime/levels.hpp"

#include "scenepress/scene/levels.hpp"

namespace scenepress::runtime {
namespace {

Hierarchy hierarchy_in(const Primitive& primitive, const GpuPrimitive& uploaded) {
    const Stream* positions = primitive.find("POSITION");
    positions = positions ? positions : primitive.find(SP_CLUSTERS);
    return {.parts = primitive.parts(),
            .levels = hierarchy_of(primitive),
            .has_clusters = uploaded.form.clusters != nullptr,
            .bound = positions ? positions->bound : 0,
            .streams = uploaded.streams};
}

Hierarchy hierarchy_in(const PartSource& source, const GpuPrimitive& uploaded) {
    return {.parts = source.parts.as<sp_part>(),
            .levels = source.hierarchy.as<sp::hierarchy::Part>(),
            .has_clusters = true,
            .bound = source.bound,
            .streams = uploaded.streams,
            .is_streamed = true};
}

} // namespace

Levels::Levels(Uploader& uploader, const Geometry& geometry,
               std::span<const std::shared_ptr<const Primitive>> primitives, const PartSources& sources) {
    const auto index = std::make_shared<LevelIndex>();
    std::map<const Primitive*, Tree> known;
    for (size_t i = 0; i < primitives.size(); ++i) {
        const auto [entry, is_new] = known.try_emplace(primitives[i].get());
        const Hierarchy hierarchy = !sources.empty() && sources[i]
                                        ? hierarchy_in(*sources[i], geometry.primitives[i])
                                        : hierarchy_in(*primitives[i], geometry.primitives[i]);
        if (is_new && !hierarchy.levels.empty()) {
            entry->second = index->add(hierarchy);
        }
        trees_.push_back(entry->second);
    }
    if (!index->nodes.empty()) {
        nodes_ = uploader.upload(index->nodes);
        groups_ = uploader.upload(index->groups);
        leaves_ = uploader.upload(index->leaves);
    }
    if (!sources.empty()) {
        index_ = index;
    }
}

void Levels::describe(SpFrame& frame) const {
    frame.nodes = nodes_.address;
    frame.groups = groups_.address;
    frame.leaves = leaves_.address;
}

} // namespace scenepress::runtime
