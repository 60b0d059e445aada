#include "strip.hpp"

#include <algorithm>
#include <bit>
#include <cassert>

namespace sp::clusters {

namespace {

using enum strip::Control;

constexpr uint8_t next_corner[] = {1, 2, 0, 1};

/// A restart costs about a third of a vertex, so the walk tries not to strand triangles: it goes where the
/// fewest neighbors are left, and takes a dead end as a side step followed by a backtrack.
class Walk {
public:
    Walk(const Patch& patch, strip::Strip& strip) : patch_(patch), strip_(strip) {
        const uint32_t count = patch.triangle_count;
        ranks_.fill(taken);
        for (uint32_t t = 0; t < count; ++t) {
            const auto& neighbors = patch.neighbors[t];
            ranks_[t] = (neighbors[0] < count) + (neighbors[1] < count) + (neighbors[2] < count);
        }
    }

    void run(uint32_t variant) {
        for (; triangles_ < patch_.triangle_count; variant = 0) {
            walk_from(loneliest(variant));
        }
        strip_.triangle_count = triangles_;
        strip_.length = length_;
    }

private:
    /// So high that it outlasts being counted down by every edge of a patch.
    static constexpr int taken = 1024;
    static constexpr int most_neighbors = 3;

    int rank(uint32_t triangle) const { return ranks_[triangle]; }

    /// In the first island that has triangles left.
    uint32_t loneliest(uint32_t skip) {
        while (rank(first_left_) > most_neighbors) {
            ++first_left_;
        }
        const uint8_t island = patch_.islands[first_left_];
        for (int wanted = 1; wanted <= most_neighbors; ++wanted) {
            for (uint32_t t = first_left_; t < patch_.triangle_count && patch_.islands[t] == island; ++t) {
                if (std::max(rank(t), 1) == wanted && skip-- == 0) {
                    return t;
                }
            }
        }
        return first_left_;
    }

    void take(uint32_t triangle, uint32_t entry, uint32_t control) {
        assert(rank(triangle) <= most_neighbors && entry < 3);
        ranks_[triangle] = taken;
        for (int edge = 0; edge < 3; ++edge) {
            --ranks_[patch_.neighbors[triangle][edge]];
        }
        strip_.controls[triangles_++] = static_cast<uint8_t>(control);
        strip_.indices[length_++] = patch_.corners[triangle][next_corner[entry + 1]];
    }

    void walk_from(uint32_t triangle) {
        // Entering by the least useful edge leaves the other two as ways on.
        const auto& first = patch_.neighbors[triangle];
        uint32_t entry = std::max({rank(first[0]) * 4, rank(first[1]) * 4 + 1, rank(first[2]) * 4 + 2}) & 3;
        strip_.indices[length_++] = patch_.corners[triangle][entry];
        strip_.indices[length_++] = patch_.corners[triangle][next_corner[entry]];
        take(triangle, entry, restart);
        while (true) {
            const auto& neighbors = patch_.neighbors[triangle];
            const auto& entries = patch_.entries[triangle];
            const int rank1 = rank(neighbors[next_corner[entry]]);
            const int rank2 = rank(neighbors[next_corner[entry + 1]]);
            if (std::min(rank1, rank2) > most_neighbors) {
                return;
            }
            const uint32_t side = rank2 < rank1 ? 1 : 0;
            uint32_t edge = next_corner[entry + side];
            take(neighbors[edge], entries[edge], edge1 + side);
            const uint32_t other = next_corner[entry + 1 - side];
            if (std::min(rank1, rank2) == 0 && rank(neighbors[other]) <= most_neighbors) {
                edge = other;
                take(neighbors[edge], entries[edge], backtrack);
            }
            entry = entries[edge];
            triangle = neighbors[edge];
        }
    }

    const Patch& patch_;
    strip::Strip& strip_;
    /// How many of each triangle's neighbors are left, or far more if it is not left itself.
    std::array<int16_t, Patch::open + 1> ranks_;
    uint32_t first_left_ = 0;
    uint32_t triangles_ = 0;
    uint32_t length_ = 0;
};

void number_by_first_use(PatchStrip& strip) {
    uint8_t numbers[strip::max_vertices] = {};
    uint64_t seen = 0;
    uint32_t count = 0;
    uint32_t reused_bits = 7;
    for (uint32_t i = 0, length = strip.length; i < length; ++i) {
        const uint8_t vertex = strip.indices[i];
        const auto is_new = static_cast<uint32_t>(~seen >> vertex & 1);
        const uint32_t old = numbers[vertex];
        seen |= uint64_t{1} << vertex;
        reused_bits |= old;
        strip.indices[i] = numbers[vertex] = static_cast<uint8_t>(old + is_new * count);
        strip.vertices[count] = vertex;
        count += is_new;
    }
    strip.vertex_count = count;
    strip.reuse_width = std::bit_width(reused_bits);
}

} // namespace

void make_strip(const Patch& patch, uint32_t variant, PatchStrip& strip) {
    assert(patch.triangle_count >= 1 && patch.triangle_count <= strip::max_triangles);
    Walk(patch, strip).run(variant);
    number_by_first_use(strip);
    assert(strip.triangle_count == patch.triangle_count && strip.reuse_width >= 3 && strip.reuse_width <= 6);
}

} // namespace sp::clusters
