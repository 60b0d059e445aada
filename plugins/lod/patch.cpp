#include "patch.hpp"

#include <glm/geometric.hpp>

#include <bit>

namespace lod {
namespace {

/// A hash table from numbers to numbers, for up to `most` of them.
class Numbers {
public:
    explicit Numbers(size_t most)
        : slots_(std::bit_ceil(most + most / 4 + 2)), shift_(32 - std::countr_zero(slots_.size())) {}

    /// The value of `key`, which becomes `value` if it has none.
    uint32_t find_or_add(uint32_t key, uint32_t value) {
        for (size_t place = key * 0x9e3779b1U >> shift_;; place = (place + 1) & (slots_.size() - 1)) {
            Slot& slot = slots_[place];
            if (slot.key == key) {
                return slot.value;
            }
            if (slot.key == none) {
                slot = {key, value};
                return value;
            }
        }
    }

private:
    struct Slot {
        uint32_t key = none;
        uint32_t value = none;
    };

    std::vector<Slot> slots_;
    int shift_;
};

} // namespace

Patch::Patch(const Vertices& vertices, std::span<const std::span<const Triangle>> runs) {
    const size_t count =
        std::transform_reduce(runs.begin(), runs.end(), size_t{0}, std::plus(), std::ranges::size);
    triangles.resize(count);
    numbers_.resize(3 * count + 1);
    Numbers names(std::min(3 * count, vertices.size()));
    uint32_t next = 0;
    const auto name = [&](uint32_t vertex) {
        const uint32_t own = names.find_or_add(vertex, next);
        numbers_[next] = vertex;
        next += own == next ? 1 : 0;
        return own;
    };
    for (Triangle* target = triangles.data(); const std::span<const Triangle> run : runs) {
        for (const Triangle& t : run) {
            *target++ = {name(t[0]), name(t[1]), name(t[2])};
        }
    }
    numbers_.resize(next);

    positions.resize(next);
    sources.resize(next);
    points.resize(next);
    locks.resize(next);
    for (uint32_t v = 0; v < next; ++v) {
        const Vertex vertex = vertices[numbers_[v]];
        positions[v] = vertex.position;
        sources[v] = vertex.source;
        points[v] = vertex.point;
    }
    Numbers firsts(2 * size_t{next});
    for (uint32_t v = 0; v < next; ++v) {
        points[v] = firsts.find_or_add(points[v], v);
    }
}

float Patch::area_of(const Triangle& triangle) const {
    const auto [a, b, c] = triangle;
    const glm::dvec3 normal = glm::cross(positions[b] - positions[a], positions[c] - positions[a]);
    return static_cast<float>(glm::length(normal) / 2);
}

uint32_t Patch::add_vertex(uint32_t like, uint32_t at) {
    const uint32_t vertex = add_point(like, glm::vec3(positions[at]));
    points[vertex] = points[at];
    locks[vertex] = locks[at];
    return vertex;
}

uint32_t Patch::add_point(uint32_t like, const glm::vec3& position) {
    const auto vertex = static_cast<uint32_t>(positions.size());
    positions.push_back(position);
    sources.push_back(sources[like]);
    points.push_back(vertex);
    locks.push_back(0);
    return vertex;
}

std::vector<uint32_t> Patch::islands(std::span<const Triangle> joining) const {
    std::vector<uint32_t> parents = points;
    const auto root = [&](uint32_t v) {
        for (v = parents[v]; parents[v] != v; v = parents[v]) {
            parents[v] = parents[parents[v]];
        }
        return v;
    };
    for (const Triangle& t : joining) {
        const Triangle roots{root(t[0]), root(t[1]), root(t[2])};
        parents[roots[0]] = parents[roots[1]] = parents[roots[2]] = std::ranges::min(roots);
        parents[t[0]] = parents[t[1]] = parents[t[2]] = parents[roots[0]];
    }
    for (uint32_t& parent : parents) { // a parent's number is lower, so it has its root by now
        parent = parents[parent];
    }
    return parents;
}

} // namespace lod
