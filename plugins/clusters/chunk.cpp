#include "chunk.hpp"

#include "../common/vectors.hpp"

#include <scenepress/types/dgf.hpp>

#include <cassert>
#include <cmath>

namespace sp::clusters {

void Chunk::load(const Mesh& mesh, const Rounding& rounding) {
    assert(mesh.triangles.size() <= max_triangles);
    number_vertices(mesh.triangles);
    round_positions(mesh.positions, rounding);
    count_flattened(mesh.positions);
    find_twins();
}

/// `find` gives a vertex's slot, which holds its number in the chunk plus 1, or 0 if it is new.
template <class Find>
void Chunk::number_corners(std::span<const glm::uvec3> from, const Find& find) {
    sources.resize(from.size() * 3);
    triangles.resize(from.size() + 1);
    uint32_t count = 0;
    const auto number = [&](uint32_t source) {
        uint16_t& slot = find(source);
        const uint32_t is_new = slot == 0 ? 1 : 0;
        sources[count] = source;
        count += is_new;
        slot = static_cast<uint16_t>(slot + (count & (0 - is_new)));
        return static_cast<uint16_t>(slot - 1);
    };
    size_t kept = 0;
    for (const glm::uvec3 t : from) {
        if (!common::repeats_a_vertex(t)) {
            auto& corners = triangles[kept++].corners;
            corners[0] = corners[3] = number(t.x);
            corners[1] = number(t.y);
            corners[2] = number(t.z);
        }
    }
    triangles[kept] = {};
    triangles.resize(kept + 1);
    sources.resize(count);
}

void Chunk::number_vertices(std::span<const glm::uvec3> from) {
    uint32_t lowest = UINT32_MAX;
    uint32_t highest = 0;
    for (const uint32_t index : std::span(&from.data()->x, from.size() * 3)) {
        lowest = std::min(lowest, index);
        highest = std::max(highest, index);
    }
    if (highest - lowest < from.size() * 32) {
        slots_.assign(highest - lowest + 1, 0);
        number_corners(from, [&](uint32_t source) -> uint16_t& { return slots_[source - lowest]; });
        return;
    }
    slots_.assign(std::bit_ceil(from.size() * 4), 0);
    number_corners(from, [&, mask = slots_.size() - 1](uint32_t source) -> uint16_t& {
        size_t at = source & mask;
        while (slots_[at] != 0 && sources[slots_[at] - 1] != source) {
            at = (at + (source * 0x9e3779b1U >> 15 | 1)) & mask;
        }
        return slots_[at];
    });
}

void Chunk::round_positions(std::span<const glm::vec3> from, const Rounding& rounding) {
    positions.resize(sources.size());
    points.resize(sources.size());
    for (size_t v = 0; v < sources.size(); ++v) {
        positions[v] = from[sources[v]];
    }

    constexpr int most_halvings = 60; // more than any block can hold
    const int fewest_halvings = rounding.exponent - dgf::max_exponent;
    constexpr uint64_t most_doublings = 1 << 12;
    double error = 0;
    double largest_square = 0;
    for (size_t v = 0; v < sources.size(); ++v) {
        const int exponent = rounding.exponents.empty() ? rounding.exponent : rounding.exponents[sources[v]];
        const double to_steps = power_of_two(-exponent);
        const double to_grid = power_of_two(exponent - rounding.exponent);
        float point[3];
        double square = 0;
        uint64_t any_bits = most_doublings;
        for (int axis = 0; axis < 3; ++axis) {
            const double exact = positions[v][axis];
            const double steps = common::nearest_step(exact, exponent);
            const double rounded = steps * power_of_two(exponent);
            const double from_origin = std::clamp(steps - rounding.origin[axis] * to_steps, -0x1p62, 0x1p62);
            error = std::max(error, std::abs(rounded - exact));
            square += (rounded - exact) * (rounded - exact);
            positions[v][axis] = static_cast<float>(rounded);
            point[axis] = static_cast<float>(from_origin * to_grid);
            any_bits |= static_cast<uint64_t>(static_cast<int64_t>(from_origin));
        }
        largest_square = std::max(largest_square, square);
        const int shift = rounding.exponent - exponent - std::countr_zero(any_bits);
        points[v] = {point[0], point[1], point[2],
                     static_cast<float>(std::clamp(shift, fewest_halvings, most_halvings))};
    }
    losses = {error, std::sqrt(largest_square)};
}

void Chunk::count_flattened(std::span<const glm::vec3> from) {
    const auto has_area = [](const glm::vec3& a, const glm::vec3& b, const glm::vec3& c) {
        return common::face_normal(a, b, c) != glm::dvec3(0);
    };
    for (const Triangle& triangle : std::span(triangles).first(triangle_count())) {
        const auto [a, b, c, first] = triangle.corners;
        const Floats u = hn::Load(df, &points[b].x) - hn::Load(df, &points[a].x);
        const Floats v = hn::Load(df, &points[c].x) - hn::Load(df, &points[a].x);
        const auto turned = [](Floats w) { return hn::Per4LaneBlockShuffle<3, 0, 2, 1>(w); };
        if (hn::AllTrue(df, u * turned(v) == turned(u) * v) &&
            !has_area(positions[a], positions[b], positions[c]) &&
            has_area(from[sources[a]], from[sources[b]], from[sources[c]])) {
            ++losses.flattened;
        }
    }
}

void Chunk::find_twins() {
    // An edge waits in its slot until its twin comes or another edge takes the slot. Triangles are in spatial
    // order, so the twin nearly always comes first, and no branch or probing is needed.
    const uint32_t open = triangle_count() * 4;
    const size_t size = std::bit_ceil(std::min<size_t>(size_t{open} * 16 + 2, 1 << 15));
    slots_.assign(size, static_cast<uint16_t>(open));
    for (uint32_t t = 0; t < open / 4; ++t) {
        for (uint32_t edge = 0; edge < 3; ++edge) {
            const uint32_t from = triangles[t].corners[edge];
            const uint32_t to = triangles[t].corners[edge + 1];
            uint16_t& slot =
                slots_[(std::min(from, to) * 0x9e3779b1U + std::max(from, to) * 0x85ebca6bU) >> 17 &
                       (size - 1)];
            const uint32_t waiting = slot;
            const uint16_t* ends = &triangles[waiting / 4].corners[waiting % 4];
            const uint32_t matches = ((ends[0] ^ to) | (ends[1] ^ from)) == 0 ? ~0U : 0U;
            const uint32_t twin = (waiting & matches) | (open & ~matches);
            triangles[t].twins[edge] = static_cast<uint16_t>(twin);
            triangles[twin / 4].twins[twin % 4] = static_cast<uint16_t>(t * 4 + edge);
            slot = static_cast<uint16_t>((open & matches) | ((t * 4 + edge) & ~matches));
        }
    }
}

} // namespace sp::clusters
