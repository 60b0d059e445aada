// Quantised triangles can fit several originals, so in full this is bipartite matching, by augmenting paths
// (Kuhn, 1955). Hashing settles almost every triangle first.
#include "pairing.hpp"

#include <cmath>
#include <utility>

namespace verify {
namespace {

using namespace common;

/// Equal for vertices that round to one grid point and agree in the attributes that must be exact.
sp::Array<uint32_t> vertex_keys(std::span<const glm::vec3> positions, const Rows& exact, double step) {
    const sp::Array<uint32_t> keys(positions.size());
    const double scale = 1 / step;
    sp::parallel_for(keys.size(), grain, [&, step, scale](size_t begin, size_t end) {
        const sp::Array<uint64_t> hashes(end - begin);
        exact.hash(begin, hashes);
        const auto bits = [=](float coordinate) {
            const double value = step > 0 ? std::rint(coordinate * scale) : coordinate;
            return std::rotl(std::bit_cast<uint64_t>(value + 0.0), 32); // -0 becomes 0
        };
        for (size_t v = begin; v < end; ++v) {
            const glm::vec3& p = positions[v];
            keys[v] = mix(mix(mix(hashes[v - begin], bits(p.x)), bits(p.y)), bits(p.z)) >> 32;
        }
    });
    return keys;
}

/// The triangles of both sides as rows of vertex keys, the reference's first. Rows are equal from any first
/// corner, but not in the other winding.
class TriangleRows {
public:
    TriangleRows(const std::array<Triangles, 2>& triangles, const std::array<sp::Array<uint32_t>, 2>& keys)
        : triangles_{triangles[0], triangles[1]}, keys_{keys[0], keys[1]} {}

    void hash(size_t first, std::span<uint64_t> hashes) const {
        const auto edge = [](uint64_t from, uint64_t to) { return mix(from << 32, to); };
        for (size_t i = 0; i < hashes.size(); ++i) {
            const auto [a, b, c] = row(first + i);
            hashes[i] = edge(a, b) + edge(b, c) + edge(c, a);
        }
    }

    /// Bit i is set if the rows agree with the second's corner i in the place of the first's corner 0.
    unsigned agreeing_rotations(size_t first, size_t second) const {
        const auto [a, b, c] = row(first);
        const auto [x, y, z] = row(second);
        return unsigned{((a ^ x) | (b ^ y) | (c ^ z)) == 0} |
               unsigned{((a ^ y) | (b ^ z) | (c ^ x)) == 0} << 1 |
               unsigned{((a ^ z) | (b ^ x) | (c ^ y)) == 0} << 2;
    }

    bool equal(size_t first, size_t second) const { return agreeing_rotations(first, second) != 0; }

private:
    HWY_INLINE Triangle row(size_t number) const {
        const size_t references = triangles_[reference].size();
        return number < references ? renamed(triangles_[reference][number], keys_[reference])
                                   : renamed(triangles_[subject][number - references], keys_[subject]);
    }

    std::array<std::span<const Triangle>, 2> triangles_;
    std::array<std::span<const uint32_t>, 2> keys_;
};

} // namespace

Pairing::Pairing(const Channels& channels, std::array<Triangles, 2> triangles)
    : channels_(channels), triangles_(std::move(triangles)), rotations_(triangles_[subject].size()) {
    for (const Channel& channel : channels.all) {
        if (channel.point && searchable_.size() < PointTree::dimensions / 3) {
            searchable_.push_back(&channel);
        }
    }
    for (const Side side : {subject, reference}) {
        vertex_keys_[side] =
            vertex_keys(channels.positions[side], channels.exact[side], channels.all[0].bound * 2);
        partners_[side] = filled(triangles_[side].size(), none);
    }
    pair_by_keys();
}

void Pairing::pair_by_keys() {
    const size_t references = triangles_[reference].size();
    const size_t subjects = triangles_[subject].size();
    if (references + subjects > INT32_MAX) {
        throw sp::Error("a primitive of over a billion triangles cannot be verified");
    }
    // Each triangle's leader is the first of the reference that equals it. For now, that is a subject's
    // partner.
    const auto is_crowded = filled(references, uint8_t{0});
    const auto leaders = [&] {
        const TriangleRows rows(triangles_, vertex_keys_);
        const RowIndex index(rows, references);
        index.look_up(references, subjects, [&](uint32_t row, uint32_t r) {
            const auto s = static_cast<uint32_t>(row - references);
            const unsigned agreeing = rows.agreeing_rotations(row, r);
            partners_[subject][s] = r;
            store(partners_[reference][r], s);
            rotations_[s] = agreeing / 2; // 0, 1 or 2 where only one rotation agrees
            if ((agreeing & (agreeing - 1)) != 0) {
                store(is_crowded[r], 1);
            }
        });
        return index.first();
    }();
    for_each_index(references, [&](size_t r) {
        if (leaders[r] != r) {
            store(is_crowded[leaders[r]], 1);
        }
    });
    for_each_index(subjects, [&](size_t s) {
        if (const uint32_t r = partners_[subject][s]; r != none && partners_[reference][r] != s) {
            store(is_crowded[r], 1);
        }
    });
    pair_crowds(leaders, is_crowded);
}

/// Triangles are numbered through both sides, the reference first.
void Pairing::pair_crowds(List leaders, std::span<const uint8_t> is_crowded) {
    const size_t references = leaders.size();
    const size_t count = references + triangles_[subject].size();
    const auto leader = [=, partners = partners_[subject].data()](size_t t) {
        return t < references ? leaders[t] : partners[t - references];
    };
    const auto members = select(count, [=](size_t t) { return leader(t) != none && is_crowded[leader(t)]; });
    const sp::Array<uint32_t> next(members.empty() ? 0 : count);
    std::vector<uint32_t> crowds;
    for (const uint32_t t : members) {
        next[t] = leader(t) == t ? none : std::exchange(next[leader(t)], t);
        if (leader(t) == t) {
            crowds.push_back(t);
        }
    }
    sp::parallel_for(crowds.size(), 256, [&](size_t begin, size_t end) {
        std::array<std::vector<uint32_t>, 2> crowd;
        for (size_t i = begin; i < end; ++i) {
            for (uint32_t t = crowds[i]; t != none; t = next[t]) {
                const Side side = t < references ? reference : subject;
                crowd[side].push_back(side == reference ? t : t - references);
                partners_[side][crowd[side].back()] = none;
            }
            pair_crowd(crowd[subject], crowd[reference]);
            crowd[subject].clear();
            crowd[reference].clear();
        }
    });
}

void Pairing::pair_crowd(List subjects, List references) {
    const auto find_partner = [&](uint32_t r) {
        return std::ranges::any_of(
            subjects, [&](uint32_t s) { return partners_[subject][s] == none && try_link(s, r, {}); });
    };
    constexpr size_t small = 16;
    if (subjects.size() > small || !std::ranges::all_of(references, find_partner)) {
        search(subjects, references, {});
    }
}

void Pairing::unpair_misfits() {
    for_each_index(triangles_[subject].size(), [&](size_t s) {
        visit_corners(s, [&](const Corners& pairs) {
            if (!fits(pairs, {})) {
                partners_[reference][std::exchange(partners_[subject][s], none)] = none;
            }
        });
    });
}

void Pairing::complete() {
    const auto references = unpaired(reference);
    if (references.empty()) {
        return;
    }
    search(unpaired(subject), references, {});
    if (extra() > 0 || missing() > 0) {
        search(select(triangles_[subject].size(), [](size_t) { return true; }), unpaired(reference), {});
    }
}

void Pairing::pair_loosely() {
    search(unpaired(subject), unpaired(reference), channels_.all[0].bound);
    const double base = std::max(channels_.all[0].bound, channels_.default_position_bound);
    for (int doublings = 0; doublings <= 8; ++doublings) {
        search(unpaired(subject), unpaired(reference), std::ldexp(base, doublings));
    }
}

void Pairing::search(List subjects, List references, Slack slack) {
    if (subjects.empty() || references.empty()) {
        return;
    }
    std::vector<PointTree::Item> items(subjects.size());
    for_each_index(items.size(), [&](size_t i) {
        items[i].id = subjects[i];
        std::ranges::transform(center(subject, subjects[i]), items[i].point.begin(), [](double value) {
            return std::isfinite(value) ? static_cast<float>(value) : 0;
        });
    });
    PointTree tree(std::move(items), reach(slack));
    const auto is_hopeful = generate(
        references.size(), [&](size_t i) { return tree.has_any(range_around(references[i], slack)); });
    const auto hopeful = select(references.size(), [&](size_t i) { return is_hopeful[i]; });
    for_each_index(hopeful.size(), [&](size_t i) { hopeful[i] = references[hopeful[i]]; });

    // Triangles that may be missing come last, so that they take no partner that another needs.
    for (const bool optional : {false, true}) {
        const auto is_waiting = [&](uint32_t r) {
            return partners_[reference][r] == none && is_optional(r) == optional;
        };
        for (const uint32_t r : hopeful) {
            if (is_waiting(r)) {
                tree.take(range_around(r, slack), [&](uint32_t s) {
                    if (partners_[subject][s] != none) {
                        return PointTree::Choice::take;
                    }
                    return try_link(s, r, slack) ? PointTree::Choice::take_and_stop
                                                 : PointTree::Choice::leave;
                });
            }
        }
        tree.put_back_taken();
        for (const uint32_t r : hopeful) {
            if (is_waiting(r)) {
                exchange(tree, r, slack);
            }
        }
    }
}

/// Looks, breadth first, for a chain of exchanges that ends at a free subject triangle.
void Pairing::exchange(PointTree& tree, uint32_t start, Slack slack) {
    struct Step {
        uint32_t seeker; ///< needs a new partner, because the seeker of step `from` takes its old one
        uint32_t taken;
        uint32_t from;
        uint8_t rotation;
    };
    const bool may_evict = !is_optional(start);
    std::vector<Step> steps{{start, none, none, 0}};
    for (uint32_t i = 0; i < steps.size(); ++i) {
        const uint32_t r = steps[i].seeker;
        const bool found = tree.take(range_around(r, slack), [&](uint32_t s) {
            const auto rotation = fitting_rotation(s, r, slack);
            if (!rotation) {
                return PointTree::Choice::leave;
            }
            const uint32_t holder = partners_[subject][s];
            steps.push_back({holder, s, i, *rotation});
            return holder == none || (may_evict && is_optional(holder)) ? PointTree::Choice::take_and_stop
                                                                        : PointTree::Choice::take;
        });
        if (found) {
            if (steps.back().seeker != none) {
                partners_[reference][steps.back().seeker] = none;
            }
            for (Step step = steps.back(); step.from != none; step = steps[step.from]) {
                link(step.taken, steps[step.from].seeker, step.rotation);
            }
            tree.put_back_taken();
            return;
        }
    }
    tree.forget_taken(); // no later chain can get through them either
}

bool Pairing::fits(const Corners& pairs, Slack slack) const {
    if (slack) {
        return channels_.all[0].distance(pairs) <= *slack;
    }
    return std::ranges::all_of(channels_.all,
                               [&](const Channel& c) { return c.distance(pairs) <= c.max_distance; });
}

std::optional<uint8_t> Pairing::fitting_rotation(uint32_t s, uint32_t r, Slack slack) const {
    for (uint8_t rotation = 0; rotation < 3; ++rotation) {
        if (fits(corners(s, r, rotation), slack)) {
            return rotation;
        }
    }
    return std::nullopt;
}

void Pairing::link(uint32_t s, uint32_t r, uint8_t rotation) {
    partners_[subject][s] = r;
    partners_[reference][r] = s;
    rotations_[s] = rotation;
}

bool Pairing::try_link(uint32_t s, uint32_t r, Slack slack) {
    const auto rotation = fitting_rotation(s, r, slack);
    if (rotation) {
        link(s, r, *rotation);
    }
    return rotation.has_value();
}

bool Pairing::is_optional(uint32_t r) const {
    const auto merge = [&](uint32_t a, uint32_t b) {
        return channels_.positions[reference][a] == channels_.positions[reference][b] &&
               vertex_keys_[reference][a] == vertex_keys_[reference][b];
    };
    const auto [a, b, c] = triangles_[reference][r];
    return merge(a, b) || merge(b, c) || merge(c, a);
}

sp::Array<uint32_t> Pairing::unpaired(Side side) const {
    return select(partners_[side].size(), [&](size_t t) { return partners_[side][t] == none; });
}

size_t Pairing::missing() const {
    return std::ranges::count_if(unpaired(reference), [&](uint32_t r) { return !is_optional(r); });
}

size_t Pairing::extra() const {
    return std::ranges::count_if(unpaired(subject),
                                 [&](uint32_t s) { return !repeats_index(triangles_[subject][s]); });
}

std::array<double, PointTree::dimensions> Pairing::center(Side side, uint32_t triangle) const {
    std::array<double, PointTree::dimensions> result{};
    for (size_t i = 0; i < searchable_.size(); ++i) {
        for (const uint32_t vertex : triangles_[side][triangle]) {
            const glm::dvec3 point = searchable_[i]->point(side, vertex);
            for (int axis = 0; axis < 3; ++axis) {
                result[i * 3 + axis] += point[axis] / 3;
            }
        }
    }
    return result;
}

PointTree::Point Pairing::reach(Slack slack) const {
    PointTree::Point result{};
    for (size_t axis = 0; axis < searchable_.size() * 3; ++axis) {
        const double loose = axis < 3 ? slack.value_or(0) : INFINITY;
        result[axis] = static_cast<float>(slack ? loose : searchable_[axis / 3]->reach);
    }
    return result;
}

PointTree::Range Pairing::range_around(uint32_t r, Slack slack) const {
    const auto middle = center(reference, r);
    const PointTree::Point sizes = reach(slack);
    PointTree::Range range{};
    for (size_t axis = 0; axis < PointTree::dimensions; ++axis) {
        const double size = sizes[axis] * 1.001 + std::abs(middle[axis]) * 1e-12; // with room for rounding
        range.low[axis] = std::isfinite(size) ? static_cast<float>(middle[axis] - size) : -INFINITY;
        range.high[axis] = std::isfinite(size) ? static_cast<float>(middle[axis] + size) : INFINITY;
    }
    return range;
}

} // namespace verify
