// Two meshes that share their vertices are furthest apart at a vertex that one lacks, or where their edges
// cross. So those vertices and the middles of new edges are sampled first, and then the whole of each
// triangle that comes near the worst.
#include "deviation.hpp"

#include "nearest.hpp"

#include <bit>
#include <utility>

namespace lod {
namespace {

/// Triangles with a sample at this share of the worst distance get more.
constexpr float suspect_share = 0.6F;
constexpr int steps_per_edge = 6;
constexpr float margin = 1.1F;

/// Points on some triangles.
struct Samples {
    std::vector<glm::vec3> points;
    std::vector<uint32_t> triangles;
    std::vector<float> squares; ///< of their distances
    size_t count = 0;

    explicit Samples(size_t most) : points(most + 1), triangles(most + 1) {}

    /// Without a branch, since which are wanted cannot be foreseen.
    void add_if(bool is_wanted, const glm::vec3& point, uint32_t triangle) {
        points[count] = point;
        triangles[count] = triangle;
        count += is_wanted ? 1 : 0;
    }

    float measure(const TriangleBlocks& target, float known, float share) {
        squares.resize(count);
        return target.measure(std::span(points).first(count), known, share * share, squares);
    }
};

/// A set of edges that forgets some, which only costs samples.
class EdgeCache {
public:
    explicit EdgeCache(size_t triangles)
        : slots_(std::bit_ceil(4 * triangles + 2)), shift_(64 - std::countr_zero(slots_.size())) {}

    /// Whether it is new.
    bool add(uint32_t a, uint32_t b) {
        const uint64_t key = uint64_t{std::max(a, b)} << 32 | std::min(a, b);
        return std::exchange(slots_[key * 0x9e3779b97f4a7c15 >> shift_], key) != key;
    }

private:
    std::vector<uint64_t> slots_;
    int shift_;
};

/// A mesh over points, and its samples.
struct Side {
    std::vector<Triangle> triangles;
    TriangleBlocks blocks;
    Samples samples;

    Side(const Patch& patch, std::span<const glm::vec3> positions, std::span<const Triangle> own)
        : triangles(own.size()), blocks(positions, own), samples(4 * own.size()) {
        std::ranges::transform(own, triangles.begin(), [&](const Triangle& t) { return patch.points_of(t); });
    }
};

void place_samples(std::span<const glm::vec3> positions, Side& before, Side& after) {
    enum : uint8_t { gone = 1, unsampled = 2 };
    std::vector<uint8_t> states(positions.size(), gone | unsampled);
    for (const auto [a, b, c] : after.triangles) {
        states[a] = states[b] = states[c] = 0;
    }
    const auto center = [&](const Triangle& t) {
        return (positions[t[0]] + positions[t[1]] + positions[t[2]]) * (1 / 3.0F);
    };
    EdgeCache edges(before.triangles.size());
    for (uint32_t i = 0; const Triangle& t : before.triangles) {
        for (size_t c = 0; c < 3; ++c) {
            edges.add(t[c], t[(c + 1) % 3]);
            before.samples.add_if(states[t[c]] & unsampled, positions[t[c]], i);
            states[t[c]] &= gone;
        }
        before.samples.add_if(states[t[0]] | states[t[1]] | states[t[2]], center(t), i);
        ++i;
    }
    for (uint32_t i = 0; const Triangle& t : after.triangles) {
        const size_t first = after.samples.count;
        for (size_t c = 0; c < 3; ++c) {
            const uint32_t next = t[(c + 1) % 3];
            after.samples.add_if(edges.add(t[c], next), (positions[t[c]] + positions[next]) * 0.5F, i);
        }
        after.samples.add_if(after.samples.count > first, center(t), i);
        ++i;
    }
}

/// The triangles with a sample further than `limit`, each with its worst. Distances are squared.
std::vector<std::pair<float, uint32_t>> beyond(const Samples& samples, float limit) {
    std::vector<std::pair<float, uint32_t>> found;
    for (size_t i = 0; i < samples.count; ++i) {
        if (samples.squares[i] > limit) {
            if (found.empty() || found.back().second != samples.triangles[i]) {
                found.emplace_back(0, samples.triangles[i]);
            }
            found.back().first = std::max(found.back().first, samples.squares[i]);
        }
    }
    return found;
}

float look_closer(std::span<const glm::vec3> positions, const Side& side, const Side& other, float worst) {
    const auto suspects = beyond(side.samples, worst * suspect_share * suspect_share);
    Samples lattice(suspects.size() * (steps_per_edge + 1) * (steps_per_edge + 2) / 2);
    for (const auto& [square, triangle] : suspects) {
        const auto [a, b, c] = side.triangles[triangle];
        const glm::vec3 first = (positions[b] - positions[a]) / float{steps_per_edge};
        const glm::vec3 second = (positions[c] - positions[a]) / float{steps_per_edge};
        for (int i = 0; i <= steps_per_edge; ++i) {
            for (int j = 0; i + j <= steps_per_edge; ++j) {
                lattice.add_if(true,
                               positions[a] + first * static_cast<float>(i) + second * static_cast<float>(j),
                               triangle);
            }
        }
    }
    return lattice.measure(other.blocks, worst, 1);
}

} // namespace

Deviation measure_deviation(const Patch& patch, std::span<const Triangle> before, float known) {
    sp::Box box;
    std::ranges::for_each(patch.positions, [&](const glm::vec3& position) { box.add(position); });
    const auto size = static_cast<float>(box.longest_edge());
    std::vector<glm::vec3> positions(patch.positions.size());
    std::ranges::transform(patch.positions, positions.begin(),
                           [center = box.center(), size](const glm::vec3& p) { return (p - center) / size; });

    Side old_side(patch, positions, before);
    Side new_side(patch, positions, patch.triangles);
    place_samples(positions, old_side, new_side);
    constexpr float noise = 0x1p-18F;
    float worst = std::max(known / size / margin, noise);
    worst = old_side.samples.measure(new_side.blocks, worst * worst, suspect_share);
    worst = new_side.samples.measure(old_side.blocks, worst, suspect_share);

    Deviation deviation{0, beyond(old_side.samples, worst * suspect_share * suspect_share)};
    for (auto& [distance, triangle] : deviation.strays) {
        distance = std::sqrt(distance) * size;
    }
    worst = look_closer(positions, old_side, new_side, worst);
    worst = look_closer(positions, new_side, old_side, worst);
    deviation.distance = std::sqrt(worst) * size * margin;
    return deviation;
}

} // namespace lod
