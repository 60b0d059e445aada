// Index lists as triangles, and the vertices that they use.
#pragma once

#include "parallel.hpp"

#include <scenepress/sdk/primitive.hpp>

#include <array>

namespace common {

using Triangle = std::array<uint32_t, 3>;

inline sp::View<Triangle> triangles_of(const sp::PrimitiveView& primitive) {
    return sp::View<Triangle>(primitive.indices().buffer());
}

inline bool is_indexed_mesh(const sp::PrimitiveView& primitive) {
    return primitive.is_triangles() && primitive.has(SP_INDICES);
}

inline bool repeats_index(const Triangle& t) {
    return t[0] == t[1] || t[1] == t[2] || t[2] == t[0];
}

inline Triangle renamed(const Triangle& t, std::span<const uint32_t> names) {
    return {names[t[0]], names[t[1]], names[t[2]]};
}

/// Triangles that number only the vertices they use, in the old order.
struct Compacted {
    sp::View<Triangle> triangles;
    sp::View<uint32_t> sources; ///< each vertex's old number
};

/// For a few triangles among many vertices, where even a pass over the vertices would cost too much.
inline Compacted compact_sparse(std::span<const Triangle> triangles) {
    std::vector<uint32_t> sources;
    for (const Triangle& triangle : triangles) {
        sources.insert(sources.end(), triangle.begin(), triangle.end());
    }
    std::ranges::sort(sources);
    sources.erase(std::ranges::unique(sources).begin(), sources.end());
    const auto name = [&](uint32_t vertex) {
        return static_cast<uint32_t>(std::ranges::lower_bound(sources, vertex) - sources.begin());
    };
    const auto result = generate(triangles.size(), [&](size_t t) {
        return Triangle{name(triangles[t][0]), name(triangles[t][1]), name(triangles[t][2])};
    });
    return {sp::View<Triangle>(result.buffer()), sp::View<uint32_t>(sp::Buffer::copy_of(sources))};
}

inline bool is_sparse(size_t triangle_count, size_t vertex_count) {
    return vertex_count / 128 > triangle_count;
}

inline Compacted compact(const sp::View<Triangle>& triangles, size_t vertex_count) {
    if (is_sparse(triangles.size(), vertex_count)) {
        return compact_sparse(triangles);
    }
    const auto used = generate(vertex_count, [](size_t) { return uint8_t{0}; });
    for_each_index(triangles.size(), [&, marks = used.data()](size_t t) {
        for (const uint32_t vertex : triangles[t]) {
            store(marks[vertex], 1);
        }
    });
    const sp::View<uint32_t> sources(select(vertex_count, [&](size_t v) { return used[v]; }).buffer());
    if (sources.size() == vertex_count) {
        return {triangles, sources};
    }
    const sp::Array<uint32_t> names(vertex_count);
    for_each_index(sources.size(), [&](size_t v) { names[sources[v]] = static_cast<uint32_t>(v); });
    const auto result = generate(triangles.size(), [&](size_t t) { return renamed(triangles[t], names); });
    return {sp::View<Triangle>(result.buffer()), sources};
}

/// Drops the vertices that `triangles` do not use, and makes those the primitive's indices.
inline void set_triangles(sp::Primitive& primitive, const sp::View<Triangle>& triangles) {
    const Compacted compacted = compact(triangles, primitive.vertex_count());
    if (compacted.sources.size() != primitive.vertex_count()) {
        primitive.remap(compacted.sources);
    }
    primitive.set_indices(compacted.triangles.buffer());
}

} // namespace common
