// A geometry's levels of detail in GPU memory.
#pragma once

#include "scenepress/runtime/geometry.hpp"
#include "scenepress/runtime/level_index.hpp"

namespace scenepress::runtime {

class Levels {
public:
    Levels() = default;
    /// Indexes each primitive that has a hierarchy or a source. `geometry` is what `upload_geometry` made of
    /// the same arguments, or an expansion of it. Those with a source show nothing until there is a
    /// `Streamer`.
    Levels(Uploader& uploader, const Geometry& geometry,
           std::span<const std::shared_ptr<const Primitive>> primitives, const PartSources& sources = {});

    /// For `draw_of`. Its depth is 0 if the primitive has no levels.
    const Tree& tree(size_t primitive) const { return trees_[primitive]; }
    /// Sets the frame's addresses of the tables.
    void describe(SpFrame& frame) const;
    uint64_t bytes() const { return nodes_.size + groups_.size + leaves_.size; }

    /// The tables on the CPU, if any primitive has a source.
    const std::shared_ptr<const LevelIndex>& index() const { return index_; }
    const GpuBuffer& groups() const { return groups_; }
    const GpuBuffer& leaves() const { return leaves_; }

private:
    std::vector<Tree> trees_;
    std::shared_ptr<const LevelIndex> index_;
    GpuBuffer nodes_, groups_, leaves_;
};

} // namespace scenepress::runtime
