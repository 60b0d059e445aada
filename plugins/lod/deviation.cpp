// Two meshes that share their vertices are furthest apart at a vertex that one lacks, or where their edges
// cross. So each step samples those vertices and the middles of new edges, and then the whole of each
// triangle that comes near the worst.
//
// The sum of all steps' distances would be over twice the truth, and to measure the whole finest level for
// each would take too long. So the samples that are far from the new triangles go along with them as
// **witnesses**, and are measured again in the next step. The triangles themselves stand for the rest, with
// some slack.
#include "deviation.hpp"

#include <glm/geometric.hpp>

#include <bit>
#include <utility>

namespace lod {
namespace {

/// Samples beyond this share of the worst distance become witnesses.
constexpr float witness_share = 0.6F;
/// Strays are beyond this share of it. The search must not settle for more, or others would seem to stray.
constexpr float stray_share = 0.5F;
/// Triangles with a sample beyond a share of the worst get more, on a lattice with so many steps along an
/// edge.
struct Lattice {
    float share;
    int steps;
};
constexpr Lattice coarse_lattice{0.5F, 6};
constexpr Lattice fine_lattice{0.8F, 12};

/// Along an edge, the distance rises to a ridge and falls again. The middle has at least half of the ridge's
/// height and the lattice five sixths, so this covers a ridge that is or is not looked at more closely.
constexpr float margin = 1.25F;

constexpr size_t block_width = TriangleBlocks::width;

/// Points on some triangles, and their distances from the other surface.
class Samples {
public:
    Samples(size_t most, float slack)
        : probes_(std::make_unique_for_overwrite<Probe[]>(most + 1)),
          triangles_(std::make_unique_for_overwrite<uint32_t[]>(most + 1)), slack_(slack) {}

    /// Without a branch, since which are wanted cannot be foreseen.
    void add_if(bool is_wanted, const glm::vec3& point, uint32_t triangle) {
        probes_[count_] = {point, slack_};
        triangles_[count_] = triangle;
        count_ += is_wanted ? 1 : 0;
    }

    std::span<const Probe> probes() const { return {probes_.get(), count_}; }
    std::span<const Nearest> found() const { return found_; }

    float measure(const TriangleBlocks& target, float known, float share) {
        found_.resize(count_);
        return target.measure(probes(), known, share, found_);
    }

    /// The triangles that have a sample further than `limit`, without the slack.
    std::vector<uint32_t> beyond(float limit) const {
        std::vector<uint32_t> suspects;
        for (size_t i = 0; i < count_; ++i) {
            if (found_[i].distance > limit + slack_ &&
                (suspects.empty() || suspects.back() != triangles_[i])) {
                suspects.push_back(triangles_[i]);
            }
        }
        return suspects;
    }

    /// The lattices that these samples call for, where `worst` includes the slack.
    Samples closer(std::span<const glm::vec3> positions, std::span<const Triangle> triangles,
                   const Lattice& lattice, float worst) const {
        const std::vector<uint32_t> suspects = beyond((worst - slack_) * lattice.share);
        const int steps = lattice.steps;
        Samples more(suspects.size() * (steps + 1) * (steps + 2) / 2, slack_);
        for (const uint32_t triangle : suspects) {
            const auto [a, b, c] = triangles[triangle];
            const glm::vec3 first = (positions[b] - positions[a]) / static_cast<float>(steps);
            const glm::vec3 second = (positions[c] - positions[a]) / static_cast<float>(steps);
            // On a triangle that is small beside the distance, no point can be much further than those seen.
            const float spacing =
                std::max({glm::length(first), glm::length(second), glm::length(first - second)});
            for (int i = 0; i <= steps && spacing > worst / 16; ++i) {
                for (int j = 0; i + j <= steps; ++j) {
                    const glm::vec3 offset = first * static_cast<float>(i) + second * static_cast<float>(j);
                    more.add_if(i % steps != 0 || j % steps != 0, positions[a] + offset, triangle);
                }
            }
        }
        return more;
    }

private:
    std::unique_ptr<Probe[]> probes_;
    std::unique_ptr<uint32_t[]> triangles_;
    std::vector<Nearest> found_;
    float slack_;
    size_t count_ = 0;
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

glm::vec3 center_of(const Patch& patch, const Triangle& t) {
    return (patch.positions[t[0]] + patch.positions[t[1]] + patch.positions[t[2]]) * (1 / 3.0F);
}

/// A needle that is thinner than `error` may be gone whole, as a rail may, and its centre lie on a post by
/// chance. These places along it follow no even spacing.
void sample_needle(const Patch& patch, const Triangle& t, uint32_t number, float error, Samples& samples) {
    for (size_t c = 0; c < 3; ++c) {
        const glm::vec3& foot = patch.positions[t[c]];
        const glm::vec3 width = patch.positions[t[(c + 1) % 3]] - foot;
        const glm::vec3 length = patch.positions[t[(c + 2) % 3]] - foot;
        if (dot(width, width) < error * error && dot(length, length) > 9 * error * error) {
            for (const float along : {0.146F, 0.528F, 0.764F}) {
                samples.add_if(true, foot + length * along, number);
            }
            return;
        }
    }
}

/// The points that are gone, and the centres of their triangles. `error` is about the step's.
Samples old_samples(const Patch& patch, const Step& step, float error) {
    enum : uint8_t { gone = 1, unsampled = 2 };
    std::vector<uint8_t> states(patch.points.size(), gone | unsampled);
    for (const Triangle& triangle : patch.triangles) {
        const auto [a, b, c] = patch.points_of(triangle);
        states[a] = states[b] = states[c] = 0;
    }
    Samples samples(4 * step.before.size() + states.size(), step.deviation.slack);
    for (uint32_t i = 0; i < step.before.size(); ++i) {
        const Triangle t = patch.points_of(step.before[i]);
        for (const uint32_t point : t) {
            samples.add_if(states[point] & unsampled, patch.positions[point], i);
            states[point] &= gone;
        }
        const int corners_gone = states[t[0]] + states[t[1]] + states[t[2]];
        samples.add_if(corners_gone > 0, center_of(patch, t), i);
        if (corners_gone > 1) {
            sample_needle(patch, t, i, error, samples);
        }
    }
    return samples;
}

/// The middles of new edges, the centres of their triangles, and any new points.
Samples new_samples(const Patch& patch, std::span<const Triangle> before) {
    EdgeCache edges(before.size());
    for (const Triangle& triangle : before) {
        const auto [a, b, c] = patch.points_of(triangle);
        edges.add(a, b);
        edges.add(b, c);
        edges.add(c, a);
    }
    const size_t first_added = patch.numbers().size();
    Samples samples((patch.points.size() > first_added ? 7 : 4) * patch.triangles.size(), 0);
    for (uint32_t i = 0; i < patch.triangles.size(); ++i) {
        const Triangle t = patch.points_of(patch.triangles[i]);
        bool has_new_edge = false;
        for (size_t c = 0; c < 3; ++c) {
            const uint32_t next = t[(c + 1) % 3];
            const bool is_new = edges.add(t[c], next);
            samples.add_if(is_new, (patch.positions[t[c]] + patch.positions[next]) * 0.5F, i);
            has_new_edge |= is_new;
            if (t[c] >= first_added) {
                samples.add_if(true, patch.positions[t[c]], i);
            }
        }
        samples.add_if(has_new_edge, center_of(patch, t), i);
    }
    return samples;
}

/// The patch's triangles, with each piece filled up to whole blocks.
struct Padded {
    std::vector<Triangle> triangles;
    std::vector<uint32_t> pieces; ///< by block

    Padded(const Patch& patch, std::span<const uint32_t> lengths) {
        auto next = patch.triangles.begin();
        for (uint32_t piece = 0; piece < lengths.size(); next += lengths[piece++]) {
            triangles.insert(triangles.end(), next, next + lengths[piece]);
            pieces.resize((triangles.size() + block_width - 1) / block_width, piece);
            triangles.resize(pieces.size() * block_width, Triangle(triangles.back()));
        }
    }
};

/// How far the patch's triangles are from the finest level, or `known`.
float distance_to_finest(const Patch& patch, const Step& step, float size, float known) {
    const TriangleBlocks before(patch.positions, step.before, size, TriangleBlocks::Blocks::kept);
    const float earlier = step.deviation.distance / margin;
    // A sample that is near the old triangles is near enough to the finest.
    Samples samples = new_samples(patch, step.before);
    float worst = samples.measure(before, known - earlier, coarse_lattice.share);
    Samples coarse = samples.closer(patch.positions, patch.triangles, coarse_lattice, worst);
    worst = coarse.measure(before, worst, coarse_lattice.share);
    Samples fine = coarse.closer(patch.positions, patch.triangles, fine_lattice, worst);
    worst = fine.measure(before, worst, coarse_lattice.share);
    if (earlier == 0) {
        return worst;
    }
    std::vector<Probe> doubtful;
    for (const Samples* some : {&samples, &coarse, &fine}) {
        for (size_t i = 0; i < some->found().size(); ++i) {
            if (some->found()[i].distance + earlier > known) {
                doubtful.push_back(some->probes()[i]);
            }
        }
    }
    std::vector<Nearest> found(doubtful.size());
    return std::min(step.finest.measure(doubtful, known, 1, found), worst + earlier);
}

} // namespace

Measured measure_deviation(const Patch& patch, const Step& step, float known) {
    sp::Box box;
    std::ranges::for_each(patch.positions, [&](const glm::vec3& position) { box.add(position); });
    const auto size = static_cast<float>(box.longest_edge());
    const glm::vec3 far = glm::max(-box.low, box.high);
    const float noise = size * 0x1p-19F + std::max({far.x, far.y, far.z}) * 0x1p-22F;

    const Padded padded(patch, step.lengths);
    const TriangleBlocks after(patch.positions, padded.triangles, size, TriangleBlocks::Blocks::kept);
    float worst = std::max({known / margin, step.deviation.distance / margin, noise});
    std::vector<Nearest> found(step.witnesses.size());
    Samples samples = old_samples(patch, step, worst);
    worst = samples.measure(after, worst, stray_share);
    worst = after.measure(step.witnesses, worst, witness_share / 2, found);
    Samples coarse = samples.closer(patch.positions, step.before, coarse_lattice, worst);
    worst = coarse.measure(after, worst, coarse_lattice.share);
    worst = coarse.closer(patch.positions, step.before, fine_lattice, worst).measure(after, worst, 1);
    worst = distance_to_finest(patch, step, size, worst);

    // Where errors grow slowly, witnesses would pile up. More slack then stands for the nearer ones.
    const auto count_beyond = [&](float share) {
        const auto is_beyond = [limit = worst * share](const Nearest& n) { return n.distance > limit; };
        return static_cast<size_t>(std::ranges::count_if(found, is_beyond) +
                                   std::ranges::count_if(samples.found(), is_beyond));
    };
    float kept_share = witness_share;
    while (kept_share < 1 && count_beyond(kept_share) > 2 * step.before.size() + 1024) {
        kept_share += 0.05F;
    }
    Measured measured{{worst * margin, worst * kept_share},
                      std::vector<std::vector<Probe>>(step.lengths.size())};
    const auto hand_on = [&](std::span<const Probe> probes, std::span<const Nearest> nearest, float share) {
        for (size_t i = 0; i < probes.size(); ++i) {
            if (nearest[i].distance > worst * share) {
                measured.witnesses[padded.pieces[nearest[i].block]].push_back(probes[i]);
            }
        }
    };
    measured.strays = samples.beyond(std::max(known * 1.5F, (worst - step.deviation.slack) * stray_share));
    hand_on(step.witnesses, found, kept_share);
    hand_on(samples.probes(), samples.found(), kept_share);
    hand_on(coarse.probes(), coarse.found(), std::max(kept_share, fine_lattice.share));
    std::ranges::for_each(measured.witnesses, [](std::vector<Probe>& some) { some.shrink_to_fit(); });
    return measured;
}

} // namespace lod
