#pragma once

#include "triangles.hpp"

namespace common {

/// Gives a vertex a new copy after every `limit` corners that use it. meshoptimizer's time grows with the
/// square of that number, so the hub of a huge fan would take it minutes.
inline Compacted limit_valence(const Compacted& mesh, uint32_t limit) {
    std::vector<uint32_t> sources(mesh.sources.begin(), mesh.sources.end());
    std::vector<uint32_t> uses(sources.size());
    std::vector<uint32_t> copies(sources.size());
    std::iota(copies.begin(), copies.end(), 0);
    const sp::Array<Triangle> triangles(mesh.triangles.size());
    for (size_t t = 0; t < triangles.size(); ++t) {
        for (const uint32_t vertex : mesh.triangles[t]) {
            if (uses[vertex]++ == limit) {
                uses[vertex] = 1;
                copies[vertex] = static_cast<uint32_t>(sources.size());
                sources.push_back(mesh.sources[vertex]);
            }
        }
        triangles[t] = renamed(mesh.triangles[t], copies);
    }
    return {Triangles(triangles.buffer()), sp::View<uint32_t>(sp::Buffer::copy_of(sources))};
}

} // namespace common
