#include "search.hpp"

#include "../common/rows.hpp"
#include "landmarks.hpp"

namespace precision {

namespace {

/// Searches pairs of leaves. Neighboring pairs share leaves and contacts, so it remembers the latest of both.
class LeafSearch {
public:
    LeafSearch(std::span<const Shape> shapes, Meeting& meeting)
        : meeting_(meeting), second_to_frame_(meeting.arrangement.to_frame[1]),
          shapes_{&shapes[meeting.arrangement.shapes[0]], &shapes[meeting.arrangement.shapes[1]]} {
        const Arrangement& arrangement = meeting.arrangement;
        for (size_t side = 0; side < 2; ++side) {
            std::ranges::fill(loaded_[side], UINT32_MAX);
            // glTF turns the triangles of a mirrored mesh over.
            const float front = side == 0 && arrangement.is_mirrored ? -1 : 1;
            sources_[side] = {shapes_[side]->points, arrangement.to_frame[side], front,
                              static_cast<float>(arrangement.noise), shapes_[side]->reach_in_steps()};
        }
    }

    void search(const IndexPair& pair) {
        const Arrangement& arrangement = meeting_.arrangement;
        const Leaf& rows = leaf(0, pair[0]);
        const Box box = second_to_frame_(shapes_[1]->tree.leaf_box(pair[1]));
        const uint32_t busy_rows =
            arrangement.is_one_body ? (1U << rows.count) - 1 : rows_near(rows, box.low, box.high);
        if (busy_rows == 0) {
            return;
        }
        // Within one body both sides are alike, so a leaf is loaded once unless its slot is taken.
        const bool is_shared = arrangement.is_one_body &&
                               (pair[0] == pair[1] || pair[0] % cached_leaves != pair[1] % cached_leaves);
        const std::array leaves{&rows, &leaf(is_shared ? 0 : 1, pair[1])};
        uint64_t candidates =
            find_candidates(rows, busy_rows, *leaves[1],
                            {arrangement.is_one_body, shapes_[0]->is_two_sided || shapes_[1]->is_two_sided});
        const size_t first = meeting_.contacts.size();
        for (; candidates != 0; candidates &= candidates - 1) {
            const uint32_t bit = std::countr_zero(candidates);
            found_.clear();
            add_contacts({arrangement, shapes_, leaves, {bit / fan_out, bit % fan_out}}, found_);
            std::ranges::copy_if(found_, std::back_inserter(meeting_.contacts),
                                 [&](const Contact& contact) { return is_new(contact); });
            if (meeting_.contacts.size() - first > most_contacts) {
                meeting_.contacts.resize(first);
                seen_ = {};
                meeting_.piles[0].push_back({pair[0], 1});
                meeting_.piles[1].push_back({pair[1], 1});
                return;
            }
        }
    }

private:
    static constexpr size_t most_contacts = 96;
    static constexpr size_t cached_leaves = 128;

    const Leaf& leaf(size_t side, uint32_t index) {
        Leaf& slot = cache_[side * cached_leaves + index % cached_leaves];
        if (std::exchange(loaded_[side][index % cached_leaves], index) != index) {
            const Shape& shape = *shapes_[side];
            Leaf::Lanes<float> steps{};
            std::ranges::transform(shape.leaf(index), steps.begin(), [&](const glm::uvec3& triangle) {
                return static_cast<float>(shape.step(triangle) * meeting_.arrangement.stretch[side]);
            });
            load_leaf(sources_[side], shape.leaf(index), steps, slot);
        }
        return slot;
    }

    bool is_new(const Contact& contact) {
        const uint64_t sort =
            1 + 2 * static_cast<uint64_t>(contact.kind) + contact.side; // so that it is not 0
        uint64_t hash = common::mix(sort << 32, std::bit_cast<uint32_t>(contact.tolerance));
        for (int i = 0; i < 3; ++i) {
            hash = common::mix(hash, uint64_t{contact.points[0][i]} << 32 | contact.points[1][i]);
        }
        return std::exchange(seen_[(hash >> 32) % seen_.size()], hash) != hash;
    }

    /// A search starts no parallel work, so no other can begin on its thread.
    static Leaf* thread_cache() {
        thread_local std::vector<Leaf> cache(2 * cached_leaves);
        return cache.data();
    }

    Leaf* cache_ = thread_cache();
    Meeting& meeting_;
    Motion second_to_frame_;
    std::array<const Shape*, 2> shapes_;
    std::array<LeafSource, 2> sources_;
    std::array<std::array<uint32_t, cached_leaves>, 2> loaded_;
    std::array<uint64_t, 256> seen_{};
    std::vector<Contact> found_;
};

void add_meetings(std::span<const Shape> shapes, const Arrangement& arrangement, Sought sought,
                  std::vector<Meeting>& meetings) {
    const BoxTree& first = shapes[arrangement.shapes[0]].tree;
    const BoxTree& second = shapes[arrangement.shapes[1]].tree;
    if (shapes[arrangement.shapes[0]].is_fixed && shapes[arrangement.shapes[1]].is_fixed) {
        return;
    }
    const std::array open{std::span(shapes[arrangement.shapes[0]].is_leaf_open),
                          std::span(shapes[arrangement.shapes[1]].is_leaf_open)};
    if (sought == Sought::seams && open[0].empty() && open[1].empty()) {
        return;
    }
    Overlaps overlaps =
        arrangement.is_one_body ? find_overlaps(first) : find_overlaps(first, arrangement.to_second, second);
    if (sought == Sought::seams) {
        std::erase_if(overlaps.pairs, [&](const IndexPair& pair) {
            const auto is_open = [&](size_t side) { return !open[side].empty() && open[side][pair[side]]; };
            return !is_open(0) && !is_open(1);
        });
    }
    if (!overlaps.piles[0].empty()) {
        meetings.push_back({arrangement, {}, std::move(overlaps.piles)});
    }
    constexpr size_t pairs_per_task = 2048;
    std::vector<Meeting> parts((overlaps.pairs.size() + pairs_per_task - 1) / pairs_per_task, {arrangement});
    sp::parallel_for(overlaps.pairs.size(), pairs_per_task, [&](size_t begin, size_t end) {
        LeafSearch search(shapes, parts[begin / pairs_per_task]);
        for (size_t i = begin; i < end; ++i) {
            search.search(overlaps.pairs[i]);
        }
    });
    for (Meeting& part : parts) {
        if (!part.contacts.empty() || !part.piles[0].empty()) {
            meetings.push_back(std::move(part));
        }
    }
}

} // namespace

void find_meetings(std::span<const Shape> shapes, const Neighborhood& neighborhood, Sought sought,
                   const std::function<void(std::span<Meeting>)>& take) {
    std::vector<std::vector<glm::vec3>> landmarks(shapes.size());
    sp::parallel_each(shapes.size(), [&](size_t i) {
        if (neighborhood.is_scattered(i)) {
            landmarks[i] = find_landmarks(shapes[i]);
        }
    });
    const auto search = [&](size_t index, std::vector<Meeting>& meetings) {
        if (index < shapes.size()) {
            add_meetings(shapes, arrange(static_cast<uint32_t>(index), shapes[index]), sought, meetings);
            return;
        }
        const Arrangement arrangement = neighborhood[index - shapes.size()];
        if (index - shapes.size() < neighborhood.first_scattered() ||
            landmarks_meet(arrangement, shapes, landmarks)) {
            add_meetings(shapes, arrangement, sought, meetings);
        }
    };
    constexpr size_t batch = 1 << 14;
    const size_t count = shapes.size() + neighborhood.size();
    for (size_t first = 0; first < count; first += batch) {
        const size_t size = std::min(batch, count - first);
        auto meetings = common::collect<Meeting>(
            size, size / 512 + 1, [&](size_t i, std::vector<Meeting>& found) { search(first + i, found); });
        take(meetings);
    }
}

} // namespace precision
