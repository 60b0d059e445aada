// The levels of detail of all of a GeometryStore, in the three tables that a frame walks.
#pragma once

#include "scenepress/runtime/geometry.hpp"
#include "scenepress/runtime/level_index.hpp"
#include "scenepress/runtime/table.hpp"

namespace scenepress::runtime {

/// One geometry's share of the tables.
struct PlacedLevels {
    /// For each primitive. Its depth is 0 if the primitive has no levels.
    std::vector<Tree> trees;
    Run nodes, groups, leaves;
    /// A copy of those runs, if any primitive has a source.
    LevelIndex index;

    const Tree& tree(size_t primitive) const { return trees[primitive]; }
    /// From that copy, by their numbers in the tables.
    const SpGroup& group(uint32_t number) const { return index.groups[number - groups.first]; }
    std::span<const SpLeaf> leaves_from(uint32_t first, uint32_t count) const {
        return std::span(index.leaves).subspan(first - leaves.first, count);
    }
    uint64_t bytes() const {
        return nodes.count * sizeof(SpNode) + groups.count * sizeof(SpGroup) + leaves.count * sizeof(SpLeaf);
    }
};

class Levels {
public:
    /// Indexes each primitive that has a hierarchy or a source. `geometry` is what `upload_geometry` made of
    /// the same arguments, or an expansion of it. Those with a source show nothing until a `Streamer` has
    /// them.
    PlacedLevels add(Uploader& uploader, const Geometry& geometry,
                     std::span<const std::shared_ptr<const Primitive>> primitives,
                     const PartSources& sources);
    void remove(Uploader& uploader, const PlacedLevels& placed);

    /// Sets the frame's addresses of the tables, which `add` and `remove` may change.
    void describe(SpFrame& frame) const;
    const GpuBuffer& groups() const { return groups_.buffer(); }
    const GpuBuffer& leaves() const { return leaves_.buffer(); }

private:
    void place(Uploader& uploader, PlacedLevels& placed);

    Table nodes_{sizeof(SpNode)};
    Table groups_{sizeof(SpGroup)};
    Table leaves_{sizeof(SpLeaf)};
};

} // namespace scenepress::runtime
