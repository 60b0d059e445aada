#include "nearest.hpp"

#include <bit>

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

/// Sets a block from its three corners, and its lane of a node.
HWY_INLINE void fill_block(const std::array<Vectors, 3>& corners, Block& block, Node& node, size_t lane) {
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
        for (size_t axis = 0; axis < 3; ++axis) {
            const Vector all{hn::Load(d, &corners[0][axis][at]), hn::Load(d, &corners[1][axis][at]),
                             hn::Load(d, &corners[2][axis][at])};
            float& low = node.low[axis][lane];
            float& high = node.high[axis][lane];
            low = std::min(low, hn::ReduceMin(d, hn::Min(hn::Min(all.x, all.y), all.z)));
            high = std::max(high, hn::ReduceMax(d, hn::Max(hn::Max(all.x, all.y), all.z)));
        }
    }
}

void fill_blocks(std::span<const glm::vec3> positions, std::span<const Triangle> triangles,
                 TriangleBlocks& tree) {
    for (size_t block = 0; block * width < triangles.size(); ++block) {
        std::array<Vectors, 3> corners;
        for (size_t lane = 0; lane < width; ++lane) {
            const Triangle& triangle = triangles[std::min(block * width + lane, triangles.size() - 1)];
            for (size_t c = 0; c < 3; ++c) {
                const glm::vec3& position = positions[triangle[c]];
                corners[c][0][lane] = position.x;
                corners[c][1][lane] = position.y;
                corners[c][2][lane] = position.z;
            }
        }
        fill_block(corners, tree.blocks[block], tree.rows[0][block / width], block % width);
    }
}

/// The search for one point. All distances are squared.
struct Search {
    const TriangleBlocks& tree;
    Vector point;
    float enough;
    size_t nearest_block;
    float distance = to_block(nearest_block);

    /// It measures to points of the triangles, so rounding in a sliver can only overstate.
    HWY_INLINE float to_block(size_t index) const {
        const Block& block = tree.blocks[index];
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

    /// Visits the lanes of a node, the nearest first.
    void descend(size_t row, size_t index) {
        const Node& node = tree.rows[row][index];
        TriangleBlocks::Lanes keys; // distances, with the lane in their low bits
        const hn::RebindToUnsigned<decltype(d)> bits;
        for (size_t at = 0; at < width; at += hn::Lanes(d)) {
            const Vector below = minus(load(node.low, at), point);
            const Vector above = minus(point, load(node.high, at));
            const auto beyond = [](Float a, Float b) { return hn::Max(hn::Max(a, b), hn::Zero(d)); };
            const Vector gap{beyond(below.x, above.x), beyond(below.y, above.y), beyond(below.z, above.z)};
            const auto high_bits =
                hn::And(hn::BitCast(bits, dot(gap, gap)), hn::Set(bits, ~uint32_t{width - 1}));
            hn::Store(hn::BitCast(d, hn::Or(high_bits, hn::Iota(bits, at))), d, &keys[at]);
        }
        // Each key is visited once: taking the last one and 1 from all makes those up to it wrap around.
        for (uint32_t floor = 0; distance > enough;) {
            auto least = hn::Set(bits, UINT32_MAX);
            for (size_t at = 0; at < width; at += hn::Lanes(d)) {
                least = hn::Min(least, hn::BitCast(bits, hn::Load(d, &keys[at])) - hn::Set(bits, floor));
            }
            const uint32_t key = hn::ReduceMin(bits, least) + floor;
            if (key < floor || key >= std::bit_cast<uint32_t>(distance)) {
                return;
            }
            floor = key + 1;
            const size_t child = index * width + key % width;
            if (row > 0) {
                descend(row - 1, child);
            } else if (const float found = to_block(child); found < distance) {
                distance = found;
                nearest_block = child;
            }
        }
    }
};

float measure_points(const TriangleBlocks& tree, std::span<const glm::vec3> points, float known, float share,
                     std::span<float> squares) {
    size_t block = 0;
    for (size_t i = 0; i < points.size(); ++i) {
        const Vector point{hn::Set(d, points[i].x), hn::Set(d, points[i].y), hn::Set(d, points[i].z)};
        Search search{tree, point, known * share, block};
        if (search.distance > search.enough) {
            search.descend(0, block / width); // most are beside the last
        }
        if (search.distance > search.enough && tree.rows.size() > 1) {
            search.descend(tree.rows.size() - 1, 0);
        }
        block = search.nearest_block;
        squares[i] = search.distance;
        known = std::max(known, search.distance);
    }
    return known;
}

} // namespace
} // namespace lod::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace lod {

HWY_EXPORT(fill_blocks);
HWY_EXPORT(measure_points);

TriangleBlocks::TriangleBlocks(std::span<const glm::vec3> positions, std::span<const Triangle> triangles) {
    constexpr float far = 1e9F;
    Node empty;
    for (size_t axis = 0; axis < 3; ++axis) {
        empty.low[axis].fill(far);
        empty.high[axis].fill(-far);
    }
    size_t count = (triangles.size() + width - 1) / width;
    blocks = std::make_unique_for_overwrite<Block[]>(count);
    do {
        count = (count + width - 1) / width;
        rows.emplace_back(count, empty);
    } while (count > 1);
    HWY_DYNAMIC_DISPATCH(fill_blocks)(positions, triangles, *this);
    for (size_t row = 1; row < rows.size(); ++row) {
        for (size_t i = 0; i < rows[row - 1].size(); ++i) {
            for (size_t axis = 0; axis < 3; ++axis) {
                rows[row][i / width].low[axis][i % width] = std::ranges::min(rows[row - 1][i].low[axis]);
                rows[row][i / width].high[axis][i % width] = std::ranges::max(rows[row - 1][i].high[axis]);
            }
        }
    }
}

float TriangleBlocks::measure(std::span<const glm::vec3> points, float known, float share,
                              std::span<float> squares) const {
    return HWY_DYNAMIC_DISPATCH(measure_points)(*this, points, known, share, squares);
}

} // namespace lod
#endif
