#include "scenepress/runtime/level_index.hpp"

#include "scenepress/scene/error.hpp"

#include <cassert>

namespace scenepress::runtime {
namespace {

using sp::hierarchy::Part;

constexpr uint32_t fan = 32;
/// A node is a little larger than what it covers, so that no rounding makes a walk pass over an open group.
constexpr double margin = 1.0001;

float finite(double value) {
    return static_cast<float>(std::min(value, double{SP_UNBOUNDED}));
}

glm::vec4 padded(const sp::hierarchy::Sphere& sphere, double bound) {
    return {sphere.center[0], sphere.center[1], sphere.center[2],
            finite(sphere.radius + std::sqrt(3.0) * bound)};
}

/// The node above those that start at `first`.
SpNode cover(std::span<const SpNode> nodes, uint32_t first) {
    Box box;
    for (const SpNode& node : nodes) {
        box.add(glm::dvec3(node.sphere) - double{node.sphere.w});
        box.add(glm::dvec3(node.sphere) + double{node.sphere.w});
    }
    const glm::vec3 center = box.center();
    double radius = 0;
    double error = 0;
    for (const SpNode& node : nodes) {
        radius = std::max(radius, glm::distance(glm::dvec3(center), glm::dvec3(node.sphere)) + node.sphere.w);
        error = std::max<double>(error, node.error);
    }
    return {{center, finite(radius * margin)},
            finite(error * margin),
            first,
            static_cast<uint32_t>(nodes.size())};
}

/// Orders nodes so that each run of `fan`, of `fan` squared and so on is compact. As for a
/// k-d tree (Bentley, 1975), it cuts the widest axis near the median.
void gather_neighbours(std::span<SpNode> nodes) {
    if (nodes.size() <= fan) {
        return;
    }
    Box box;
    for (const SpNode& node : nodes) {
        box.add(glm::dvec3(node.sphere));
    }
    const glm::dvec3 extent = box.extent();
    const int axis = extent.x >= std::max(extent.y, extent.z) ? 0 : extent.y >= extent.z ? 1 : 2;
    size_t run = fan;
    while (run * fan < nodes.size()) {
        run *= fan;
    }
    const size_t half = std::max<size_t>(nodes.size() / 2 / run, 1) * run;
    std::ranges::nth_element(nodes, nodes.begin() + static_cast<ptrdiff_t>(half), {},
                             [axis](const SpNode& node) { return std::pair(node.sphere[axis], node.first); });
    gather_neighbours(nodes.first(half));
    gather_neighbours(nodes.subspan(half));
}

class TreeBuilder {
public:
    TreeBuilder(LevelIndex& index, const Hierarchy& hierarchy) : index_(index), source_(hierarchy) {}

    Tree build() {
        tree_.first_group = static_cast<uint32_t>(index_.groups.size());
        const std::span<const Part> levels = source_.levels;
        for (uint32_t first = 0, end = 0; first < levels.size(); first = end) {
            while (end < levels.size() && levels[end].parent == levels[first].parent) {
                ++end;
            }
            add_group(first, end);
        }
        tree_.root_group = static_cast<uint32_t>(index_.groups.size() - 1);
        add_nodes();
        return tree_;
    }

private:
    void add_group(uint32_t first_part, uint32_t end_part) {
        const Part& first = source_.levels[first_part];
        SpGroup group{.error = SP_UNBOUNDED,
                      .resident = !source_.is_streamed,
                      .first_leaf = static_cast<uint32_t>(index_.leaves.size())};
        if (!first.is_root()) {
            group.reach = padded(source_.levels[first.parent].reach, source_.bound);
            group.error = std::min(source_.levels[first.parent].error, SP_UNBOUNDED);
        }
        std::vector<SpNode> leaf_covers;
        for (uint32_t part = first_part; part < end_part; ++part) {
            group_of_.push_back(static_cast<uint32_t>(index_.groups.size()));
            add_leaves(part);
            const glm::vec4 sphere =
                first.is_root() ? padded(source_.levels[part].reach, source_.bound) : group.reach;
            leaf_covers.resize(index_.leaves.size() - group.first_leaf, {sphere, group.error});
        }
        if (index_.leaves.size() >= SP_LEAF) {
            throw Error("the runtime draws hierarchies of up to 2^31 parts");
        }
        group.leaf_count = static_cast<uint32_t>(leaf_covers.size());
        tree_.leaves += group.leaf_count;
        index_.groups.push_back(group);
        const size_t level = first.is_root() ? lowest_.size() - 1 : source_.levels[first.parent].level;
        for (uint32_t i = 0; i < group.leaf_count; i += fan) {
            lowest_[level].push_back(
                cover(std::span(leaf_covers).subspan(i, std::min(fan, group.leaf_count - i)),
                      (group.first_leaf + i) | SP_LEAF));
        }
    }

    void add_leaves(uint32_t number) {
        const Part& part = source_.levels[number];
        const sp_part& counts = source_.parts[number];
        const uint32_t total = source_.has_clusters ? counts.cluster_count : counts.triangle_count;
        const uint32_t most = source_.has_clusters ? SP_LANES : SP_LEAF_TRIANGLES;
        for (uint64_t done = 0; done < std::max(total, 1U); done += most) {
            index_.leaves.push_back({.bounds = padded(part.bounds, source_.bound),
                                     .streams = source_.streams,
                                     .first = static_cast<uint32_t>(part_start_ + done),
                                     .count = static_cast<uint32_t>(std::min<uint64_t>(total - done, most)),
                                     .group = group_of_[number],
                                     .children = part.is_finest() ? SP_NONE : group_of_[part.first_child],
                                     .level = part.level,
                                     .part = number});
        }
        part_start_ += source_.is_streamed ? 0 : total;
        tree_.triangles += part.is_finest() ? counts.triangle_count : 0;
    }

    /// Groups of one level have like errors, so they share nodes, and a distant instance skips them together.
    void add_nodes() {
        std::vector<SpNode> row;
        for (std::vector<SpNode>& level : lowest_) {
            gather_neighbours(level);
            row.insert(row.end(), level.begin(), level.end());
        }
        // The root is never one of the lowest, since a walk tests a node from above.
        for (tree_.depth = 1; tree_.depth == 1 || row.size() > 1; ++tree_.depth) {
            std::vector<SpNode> above;
            for (size_t i = 0; i < row.size(); i += fan) {
                above.push_back(cover(std::span(row).subspan(i, std::min<size_t>(fan, row.size() - i)),
                                      static_cast<uint32_t>(index_.nodes.size() + i)));
            }
            index_.nodes.insert(index_.nodes.end(), row.begin(), row.end());
            row = std::move(above);
        }
        tree_.root = static_cast<uint32_t>(index_.nodes.size());
        index_.nodes.push_back(row.front());
    }

    LevelIndex& index_;
    const Hierarchy& source_;
    Tree tree_;
    /// Of each part so far.
    std::vector<uint32_t> group_of_;
    /// The next part's first cluster or triangle.
    uint64_t part_start_ = 0;
    /// The nodes just above the leaves, by the level of their parents. Those of roots are last.
    std::array<std::vector<SpNode>, sp::hierarchy::max_level + 2> lowest_;
};

} // namespace

Tree LevelIndex::add(const Hierarchy& hierarchy) {
    assert(!hierarchy.parts.empty() && hierarchy.parts.size() == hierarchy.levels.size());
    return TreeBuilder(*this, hierarchy).build();
}

void LevelIndex::move(std::span<Tree> trees, uint32_t earlier_nodes, uint32_t earlier_groups,
                      uint32_t earlier_leaves) {
    for (Tree& tree : trees) {
        tree.root += earlier_nodes;
        tree.first_group += earlier_groups;
        tree.root_group += earlier_groups;
    }
    for (SpNode& node : nodes) {
        node.first += node.first & SP_LEAF ? earlier_leaves : earlier_nodes;
    }
    for (SpGroup& group : groups) {
        group.first_leaf += earlier_leaves;
    }
    for (SpLeaf& leaf : leaves) {
        leaf.group += earlier_groups;
        leaf.children += leaf.children == SP_NONE ? 0 : earlier_groups;
    }
}

} // namespace scenepress::runtime
