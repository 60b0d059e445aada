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

PlacedLevels Levels::add(Uploader& uploader, const Geometry& geometry,
                         std::span<const std::shared_ptr<const Primitive>> primitives,
                         const PartSources& sources) {
    PlacedLevels placed;
    std::map<const Primitive*, Tree> known;
    for (size_t i = 0; i < primitives.size(); ++i) {
        const auto [entry, is_new] = known.try_emplace(primitives[i].get());
        const Hierarchy hierarchy = !sources.empty() && sources[i]
                                        ? hierarchy_in(*sources[i], geometry.primitives[i])
                                        : hierarchy_in(*primitives[i], geometry.primitives[i]);
        if (is_new && !hierarchy.levels.empty()) {
            entry->second = placed.index.add(hierarchy);
        }
        placed.trees.push_back(entry->second);
    }
    try {
        if (!placed.index.nodes.empty()) {
            place(uploader, placed);
        }
    } catch (...) {
        remove(uploader, placed);
        throw;
    }
    if (sources.empty()) {
        placed.index = {};
    }
    return placed;
}

void Levels::place(Uploader& uploader, PlacedLevels& placed) {
    LevelIndex& index = placed.index;
    // Earlier frames may still read what was removed from these places.
    barrier(uploader.commands(), work::geometry, work::transfer);
    placed.nodes = nodes_.take(uploader, index.nodes.size());
    placed.groups = groups_.take(uploader, index.groups.size());
    placed.leaves = leaves_.take(uploader, index.leaves.size());
    barrier(uploader.commands(), work::transfer, work::transfer);
    index.move(placed.trees, placed.nodes.first, placed.groups.first, placed.leaves.first);
    nodes_.write(uploader, placed.nodes, index.nodes);
    groups_.write(uploader, placed.groups, index.groups);
    leaves_.write(uploader, placed.leaves, index.leaves);
}

void Levels::remove(Uploader& uploader, const PlacedLevels& placed) {
    nodes_.give_back(uploader, placed.nodes);
    groups_.give_back(uploader, placed.groups);
    leaves_.give_back(uploader, placed.leaves);
}

void Levels::describe(SpFrame& frame) const {
    frame.nodes = nodes_.buffer().address;
    frame.groups = groups_.buffer().address;
    frame.leaves = leaves_.buffer().address;
}

} // namespace scenepress::runtime
