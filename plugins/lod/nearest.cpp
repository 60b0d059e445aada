#include "nearest.hpp"

#include <bit>
#include <cmath>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "nearest.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace lod::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
constexpr size_t width = TriangleBlocks::width;
constexpr hn::CappedTag<float, width> d;
using Float = hn::Vec<decltype(d)>;
using Block = TriangleBlocks::Block;
using Node = TriangleBlocks::Node;
using Vectors = TriangleBlocks::Vectors;

struct Vector {
    Float x, y, z;
};

HWY_INLINE Vector load(const Vectors& v, size_t at) {
    return {hn::Load(d, &v[0][at]), hn::Load(d, &v[1][at]), hn::Load(d, &v[2][at])};
}

HWY_INLINE void store(const Vector& v, Vectors& to, size_t at) {
    hn::Store(v.x, d, &to[0][at]);
    hn::Store(v.y, d, &to[1][at]);
    hn::Store(v.z, d, &to[2][at]);
}

HWY_INLINE Vector minus(const Vector& a, const Vector& b) {
    return {a.x - b.x, a.y - b.y, a.z - b.z};
}

HWY_INLINE Vector times(const Vector& a, Float factor) {
    return {a.x * factor, a.y * factor, a.z * factor};
}

HWY_INLINE Float dot(const Vector& a, const Vector& b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

HWY_INLINE Float saturated(Float value, Float most) {
    return hn::Min(hn::Max(value, hn::Zero(d)), most);
}

using Corners = std::array<Vectors, 3>;

/// The last triangle fills the last block.
HWY_INLINE void gather_corners(const TriangleBlocks& tree, size_t block, Corners& corners) {
    const float scale = tree.scale;
    for (size_t lane = 0; lane < width; ++lane) {
        const Triangle& triangle = tree.triangles[std::min(block * width + lane, tree.triangles.size() - 1)];
        for (size_t c = 0; c < 3; ++c) {
            const glm::vec3& position = tree.positions[triangle[c]];
            corners[c][0][lane] = position.x * scale;
            corners[c][1][lane] = position.y * scale;
            corners[c][2][lane] = position.z * scale;
        }
    }
}

HWY_INLINE void fill_block(const Corners& corners, Block& block) {
    const auto inverse = [](Float value) { return hn::Set(d, 1) / hn::Max(value, hn::Set(d, 1e-30F)); };
    for (size_t at = 0; at < width; at += hn::Lanes(d)) {
        const Vector corner = load(corners[0], at);
        const Vector first = minus(load(corners[1], at), corner);
        const Vector second = minus(load(corners[2], at), corner);
        const Vector third = minus(second, first);
        store(corner, block.corner, at);
        store(first, block.edges[0], at);
        store(second, block.edges[1], at);
        const Float a = dot(first, first);
        const Float b = dot(first, second);
        const Float c = dot(second, second);
        store({inverse(a), inverse(c), inverse(dot(third, third))}, block.inverses, at);
        store(times({c, hn::Neg(b), a}, inverse(a * c - b * b)), block.dual, at);
    }
}

HWY_INLINE void fill_lane(const Corners& corners, Node& node, size_t lane) {
    for (size_t axis = 0; axis < 3; ++axis) {
        Float low = hn::Inf(d);
        Float high = hn::Neg(low);
        for (const Vectors& corner : corners) {
            for (size_t at = 0; at < width; at += hn::Lanes(d)) {
                low = hn::Min(low, hn::Load(d, &corner[axis][at]));
                high = hn::Max(high, hn::Load(d, &corner[axis][at]));
            }
        }
        node.low[axis][lane] = hn::ReduceMin(d, low);
        node.high[axis][lane] = hn::ReduceMax(d, high);
    }
}

void fill_blocks(TriangleBlocks& tree, size_t begin, size_t end) {
    for (size_t block = begin; block < end; ++block) {
        Corners corners;
        gather_corners(tree, block, corners);
        fill_lane(corners, tree.rows[0][block / width], block % width);
        if (tree.blocks) {
            fill_block(corners, tree.blocks[block]);
        }
    }
}

HWY_NOINLINE const Block& make_block(const TriangleBlocks& tree, size_t index, Block& block) {
    Corners corners;
    gather_corners(tree, index, corners);
    fill_block(corners, block);
    return block;
}

/// The search for one point. All distances are squared.
struct Search {
    const TriangleBlocks& tree;
    Vector point;
    float enough;
    size_t nearest_block;
    float distance = to_block(nearest_block);
    float reach = 0; ///< boxes further than this are left out

    /// `likely` is no square. Looking no further than that at first saves visiting children in order of
    /// distance.
    HWY_INLINE void run(float likely) {
        for (float next = 1.5F * likely * likely; distance > std::max(enough, reach); next *= 8) {
            reach = next;
            climb();
        }
    }

    /// It measures to points of the triangles, so rounding in a sliver can only overstate.
    HWY_INLINE float to_block(size_t index) const {
        Block made;
        const Block& block = tree.blocks ? tree.blocks[index] : make_block(tree, index, made);
        const Float one = hn::Set(d, 1);
        Float least = hn::Inf(d);
        for (size_t at = 0; at < width; at += hn::Lanes(d)) {
            const Vector offset = minus(point, load(block.corner, at));
            const Vector first = load(block.edges[0], at);
            const Vector second = load(block.edges[1], at);
            const Vector inverses = load(block.inverses, at);
            const Vector dual = load(block.dual, at);
            const auto consider = [&](const Vector& from, const Vector& edge, Float along) {
                const Vector gap = minus(from, times(edge, along));
                least = hn::Min(least, dot(gap, gap));
            };
            const Float along_first = dot(offset, first);
            const Float along_second = dot(offset, second);
            consider(offset, first, saturated(along_first * inverses.x, one));
            consider(offset, second, saturated(along_second * inverses.y, one));
            const Vector beyond = minus(offset, first);
            const Vector third = minus(second, first);
            consider(beyond, third, saturated(dot(beyond, third) * inverses.z, one));
            const Float u = saturated(dual.x * along_first + dual.y * along_second, one);
            const Float v = saturated(dual.y * along_first + dual.z * along_second, one - u);
            consider(minus(offset, times(first, u)), second, v);
        }
        return hn::ReduceMin(d, least);
    }

    /// Searches ever more of the tree around the block that it started from, since most points are near the
    /// last.
    void climb() {
        for (size_t row = 0, done = nearest_block; row < tree.rows.size() && distance > enough;
             ++row, done /= width) {
            descend(row, done / width, done);
        }
    }

    /// Visits the near children of a node, but for `done`.
    void descend(size_t row, size_t index, size_t done = SIZE_MAX) {
        const Node& node = tree.rows[row][index];
        uint64_t near = 0;
        for (size_t at = 0; at < width; at += hn::Lanes(d)) {
            const Vector below = minus(load(node.low, at), point);
            const Vector above = minus(point, load(node.high, at));
            const auto beyond = [](Float a, Float b) { return hn::Max(hn::Max(a, b), hn::Zero(d)); };
            const Vector gap{beyond(below.x, above.x), beyond(below.y, above.y), beyond(below.z, above.z)};
            near |= hn::BitsFromMask(d, dot(gap, gap) < hn::Set(d, std::min(distance, reach))) << at;
        }
        while (near != 0 && distance > enough) {
            const size_t child = index * width + std::countr_zero(near);
            near &= near - 1;
            if (child == done) {
                continue;
            }
            if (row > 0) {
                descend(row - 1, child);
            } else if (const float found = to_block(child); found < distance) {
                distance = found;
                nearest_block = child;
            }
        }
    }
};

float measure_probes(const TriangleBlocks& tree, std::span<const Probe> probes, float known, float share,
                     std::span<Nearest> found) {
    const float scale = tree.scale;
    const float inverse = 1 / scale;
    size_t block = 0;
    for (size_t i = 0; i < probes.size(); ++i) {
        const glm::vec3 point = probes[i].point * scale;
        const float enough = std::max(known - probes[i].slack, 0.0F) * share * scale;
        Search search{
            tree, {hn::Set(d, point.x), hn::Set(d, point.y), hn::Set(d, point.z)}, enough * enough, block};
        search.run(std::max(known * scale, 0x1p-20F));
        block = search.nearest_block;
        found[i] = {std::sqrt(search.distance) * inverse + probes[i].slack, static_cast<uint32_t>(block)};
        if (found[i].distance > known) [[unlikely]] {
            known = found[i].distance;
        }
    }
    return known;
}

} // namespace
} // namespace lod::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace lod {

HWY_EXPORT(fill_blocks);
HWY_EXPORT(measure_probes);

TriangleBlocks::TriangleBlocks(std::span<const glm::vec3> all_positions,
                               std::span<const Triangle> all_triangles, float size, Blocks mode)
    : positions(all_positions), triangles(all_triangles),
      scale(std::ldexp(1.0F, -std::ilogb(std::max(size, 1e-20F)))) {
    Node empty; // infinitely far from any point
    for (size_t axis = 0; axis < 3; ++axis) {
        empty.low[axis].fill(INFINITY);
        empty.high[axis].fill(-INFINITY);
    }
    const size_t block_count = (triangles.size() + width - 1) / width;
    for (size_t count = block_count; rows.empty() || count > 1;) {
        count = (count + width - 1) / width;
        rows.emplace_back(count, empty);
    }
    if (mode == Blocks::kept) {
        blocks = std::make_unique_for_overwrite<Block[]>(block_count);
    }
    sp::parallel_for(block_count, common::grain,
                     [&](size_t begin, size_t end) { HWY_DYNAMIC_DISPATCH(fill_blocks)(*this, begin, end); });
    for (size_t row = 1; row < rows.size(); ++row) {
        for (size_t i = 0; i < rows[row - 1].size(); ++i) {
            for (size_t axis = 0; axis < 3; ++axis) {
                rows[row][i / width].low[axis][i % width] = std::ranges::min(rows[row - 1][i].low[axis]);
                rows[row][i / width].high[axis][i % width] = std::ranges::max(rows[row - 1][i].high[axis]);
            }
        }
    }
}

float TriangleBlocks::measure(std::span<const Probe> probes, float known, float share,
                              std::span<Nearest> found) const {
    return HWY_DYNAMIC_DISPATCH(measure_probes)(*this, probes, known, share, found);
}

} // namespace lod
#endif
