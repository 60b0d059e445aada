// The tables in which the GPU finds the cut of a hierarchy. scenepress/types/hierarchy.hpp explains parts,
// groups and cuts.
//   leaf   up to SP_LANES clusters of one part, or SP_LEAF_TRIANGLES triangles of one that has no clusters
//   group  a group of the hierarchy. A primitive's roots count as its last, which is always open.
//   node   a sphere and an error that cover those of some groups, with up to 32 nodes or leaves below it
// Whether a part is in the cut follows from two groups alone, so the tree of nodes need not follow the
// hierarchy. It is far wider, and a walk takes five steps for a billion triangles. NVIDIA's vk_lod_clusters
// does likewise.
#pragma once

#include "scenepress/runtime/records.hpp"

#include <scenepress/types/hierarchy.hpp>

namespace scenepress::runtime {

/// One primitive's share of the tables.
struct Tree {
    uint32_t root = 0;
    /// Steps from the root to a leaf. 0 for a primitive without levels.
    uint32_t depth = 0;
    uint32_t leaves = 0;
    uint32_t first_group = 0;
    uint32_t root_group = 0;
    /// In the finest level.
    uint64_t triangles = 0;
};

/// What `LevelIndex::add` needs to know of a primitive.
struct Hierarchy {
    /// As `validate` leaves them. There is at least one.
    std::span<const sp_part> parts;
    std::span<const sp::hierarchy::Part> levels;
    bool has_clusters = false;
    /// How far an encoder may have moved a position, on each axis.
    double bound = 0;
    /// The primitive's SpStream records.
    uint64_t streams = 0;
    /// Whether each part will have streams of its own. No group is then resident yet.
    bool is_streamed = false;
};

struct LevelIndex {
    std::vector<SpNode> nodes;
    /// Each comes before the groups of its parents.
    std::vector<SpGroup> groups;
    /// In the order of their parts. An empty part has one, with a count of 0.
    std::vector<SpLeaf> leaves;

    /// Takes time n log n in the parts.
    Tree add(const Hierarchy& hierarchy);
    /// Renumbers all that it has, and its `trees`, for tables that have so many records before these.
    void move(std::span<Tree> trees, uint32_t earlier_nodes, uint32_t earlier_groups,
              uint32_t earlier_leaves);
};

} // namespace scenepress::runtime
