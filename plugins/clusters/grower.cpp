#include "grower.hpp"

#include <algorithm>

namespace sp::clusters {

namespace {

constexpr uint8_t free_slot = 0xff;
constexpr uint8_t used_slot = Patch::open;
constexpr uint32_t most_crowded = 7;
constexpr uint8_t opposite_corner[] = {2, 0, 1};

constexpr uint64_t bit(uint32_t index) {
    return uint64_t{1} << index;
}

constexpr uint64_t all_if(bool condition) {
    return 0 - static_cast<uint64_t>(condition);
}

bool fits(const Limits& limits, uint32_t triangles, uint32_t vertices, uint32_t restarts,
          uint32_t vertex_bits, uint32_t reuse_width) {
    const uint32_t length = triangles + 2 * restarts;
    const uint32_t front = (vertices * vertex_bits + 7) & ~7U;
    const uint32_t reuse = (length - vertices) * reuse_width;
    return front + reuse + 2 * (triangles - 1) + (length - 3) <= limits.bits && front <= limits.vertex_bits &&
           reuse <= limits.reuse_bits && vertices <= strip::max_vertices;
}

} // namespace

Grower::Grower(const Chunk& chunk, int exponent, const Limits& limits)
    : chunk_(chunk), exponent_(exponent), limits_(limits),
      triangle_slots_(chunk.triangle_count() + 1, free_slot), vertex_slots_(chunk.points.size(), free_slot),
      triangles_left_(chunk.points.size()), unused_(chunk.triangle_count() / 64 + 1, ~uint64_t{0}) {
    triangle_slots_.back() = used_slot;
    unused_.back() = bit(chunk.triangle_count() % 64) - 1;
    for (const Chunk::Triangle& triangle : std::span(chunk.triangles).first(chunk.triangle_count())) {
        for (int corner = 0; corner < 3; ++corner) {
            ++triangles_left_[triangle.corners[corner]];
        }
    }
    Extent whole;
    for (const Point& point : chunk.points) {
        whole = whole.with(point);
    }
    always_in_reach_ = !limits.has_anchor || chunk.points.empty() || whole.in_reach(exponent);
}

/// Optimistic: one restart for each island, and no reuse of the last two vertices.
inline bool Grower::may_fit(const State& state, uint32_t triangles, uint32_t more_restarts) const {
    const uint32_t reuse_width = 3 + (state.vertices > 10) + (state.vertices > 18) + (state.vertices > 34);
    return fits(limits_, triangles, state.vertices, state.islands + more_restarts, state.vertex_bits,
                reuse_width) &&
           (always_in_reach_ || state.extent.in_reach(exponent_));
}

/// Joins a new triangle to its neighbors in the patch, and puts its free neighbors on the rim. Which of the
/// two a neighbor is cannot be predicted, so both are done, with masks and a spare row in place of branches.
inline void Grower::link(uint32_t slot, const Chunk::Triangle& triangle) {
    uint64_t rim = rim_;
    uint64_t closing = closing_;
    uint64_t gone = 0;
    for (uint32_t edge = 0; edge < 3; ++edge) {
        const uint32_t other = triangle.twins[edge] / 4;
        const uint32_t entry = triangle.twins[edge] % 4;
        const uint32_t other_slot = triangle_slots_[other];
        const uint32_t row = std::min<uint32_t>(other_slot, Patch::open);
        patch_.neighbors[slot][edge] = static_cast<uint8_t>(row);
        patch_.entries[slot][edge] = static_cast<uint8_t>(entry);
        patch_.neighbors[row][entry] = static_cast<uint8_t>(slot);
        gone |= edge_candidates_[row][entry];

        // Candidate 63 is the spare, for a rim that is full.
        const uint32_t place = std::countr_one(rim & ~bit(63));
        const uint16_t tip = chunk_.triangles[other].corners[opposite_corner[entry]];
        const uint64_t added = bit(place) & ~bit(63) & all_if(other_slot == free_slot);
        candidates_[place] = {
            static_cast<uint16_t>(other), tip, {patch_.corners[slot][edge], patch_.corners[slot][edge + 1]}};
        edge_candidates_[slot][edge] = added;
        rim |= added;
        closing |= added & all_if(vertex_slots_[tip] != free_slot);
    }
    rim_ = rim & ~gone;
    closing_ = closing & ~gone;
    widening_ &= ~gone;
    too_far_ &= ~gone;
}

/// The triangle's new vertices must have their slots.
inline void Grower::push(uint32_t triangle, const State& next) {
    const Chunk::Triangle source = chunk_.triangles[triangle];
    const uint32_t slot = patch_.triangle_count++;
    for (int corner = 0; corner < 3; ++corner) {
        const uint32_t vertex = vertex_slots_[source.corners[corner]];
        const uint32_t left = --triangles_left_[source.corners[corner]];
        patch_.corners[slot][corner] = static_cast<uint8_t>(vertex);
        vertex_costs_[vertex] = style_.crowding * std::min(left, most_crowded) + style_.lateness * vertex;
    }
    patch_.corners[slot][3] = patch_.corners[slot][0];
    patch_.islands[slot] = static_cast<uint8_t>(next.islands);
    states_[slot + 1] = next;
    triangles_[slot] = static_cast<uint16_t>(triangle);
    link(slot, source);
    triangle_slots_[triangle] = static_cast<uint8_t>(slot);
}

/// Leaves the rim out of date.
void Grower::pop() {
    const uint32_t had = now().vertices;
    const uint16_t triangle = triangles_[--patch_.triangle_count];
    triangle_slots_[triangle] = free_slot;
    for (int corner = 0; corner < 3; ++corner) {
        ++triangles_left_[chunk_.triangles[triangle].corners[corner]];
    }
    for (uint32_t v = now().vertices; v < had; ++v) {
        vertex_slots_[vertices_[v]] = free_slot;
    }
}

bool Grower::start_island(uint32_t triangle) {
    const auto corners = std::span(chunk_.triangles[triangle].corners).first<3>();
    State next = now();
    for (const uint16_t vertex : corners) {
        next.vertices += vertex_slots_[vertex] == free_slot ? 1 : 0;
        next.extent = next.extent.with(chunk_.points[vertex]);
    }
    next.islands += 1;
    next.vertex_bits = next.extent.vertex_bits(limits_.offset_width);
    if (!may_fit(next, patch_.triangle_count + 1)) {
        return false;
    }
    uint32_t count = now().vertices;
    for (const uint16_t vertex : corners) {
        if (vertex_slots_[vertex] == free_slot) {
            vertices_[count] = vertex;
            vertex_slots_[vertex] = static_cast<uint8_t>(count++);
        }
    }
    widening_ = 0;
    push(triangle, next);
    return true;
}

inline uint32_t Grower::best_candidate(uint64_t among) const {
    constexpr uint32_t new_vertex_cost = 1 << 16;
    uint32_t best = UINT32_MAX;
    for (; among != 0; among &= among - 1) {
        const uint32_t i = std::countr_zero(among);
        const Candidate& candidate = candidates_[i];
        const uint32_t tip_cost = (vertex_slots_[candidate.tip] >> 7) * new_vertex_cost +
                                  std::min<uint32_t>(triangles_left_[candidate.tip], most_crowded) * 4;
        best = std::min(
            best, (vertex_costs_[candidate.ends[0]] + vertex_costs_[candidate.ends[1]] + tip_cost) << 6 | i);
    }
    return best % 64;
}

/// Adds a triangle from the rim, if any fits.
inline bool Grower::extend() {
    while (const uint64_t possible = rim_ & ~too_far_) {
        const uint64_t narrow = possible & ~widening_;
        const uint64_t closing = possible & closing_;
        const uint32_t i =
            closing != 0 ? std::countr_zero(closing) : best_candidate(narrow != 0 ? narrow : possible);
        const Candidate candidate = candidates_[i];
        const bool is_new = vertex_slots_[candidate.tip] == free_slot;
        State next = now();
        next.vertices += is_new ? 1 : 0;
        if (!may_fit(next, patch_.triangle_count + 1)) {
            return false;
        }
        next.extent = next.extent.with(chunk_.points[candidate.tip]);
        next.vertex_bits = next.extent.vertex_bits(limits_.offset_width);
        if (next.vertex_bits != now().vertex_bits || !always_in_reach_) {
            if (!may_fit(next, patch_.triangle_count + 1)) {
                too_far_ |= bit(i);
                continue;
            }
            if (next.vertex_bits != now().vertex_bits && narrow != 0 &&
                now().vertices >= style_.careful_from) {
                widening_ |= bit(i);
                continue;
            }
            widening_ = 0;
        }
        vertices_[now().vertices] = candidate.tip;
        vertex_slots_[candidate.tip] =
            static_cast<uint8_t>(std::min<uint32_t>(vertex_slots_[candidate.tip], now().vertices));
        push(candidate.triangle, next);
        return true;
    }
    return false;
}

/// Starts another island at a triangle that is near along the curve.
bool Grower::jump() {
    State least = now();
    least.vertices += 2;
    if (now().vertices > limits_.jump_vertices || !may_fit(least, patch_.triangle_count + 1, 1)) {
        return false;
    }
    // In the units of `log_volume`.
    constexpr uint32_t new_vertex_cost = 300;
    constexpr uint32_t crowding_cost = 64;
    uint64_t best = UINT64_MAX;
    const auto consider = [&](size_t triangle) {
        Extent extent = least.extent;
        uint32_t cost = 0;
        for (const uint16_t vertex : std::span(chunk_.triangles[triangle].corners).first<3>()) {
            extent = extent.with(chunk_.points[vertex]);
            cost += (vertex_slots_[vertex] >> 7) * new_vertex_cost +
                    std::min<uint32_t>(triangles_left_[vertex], most_crowded) * crowding_cost;
        }
        cost += extent.log_volume();
        best = std::min(best,
                        (uint64_t{cost} << 16 | triangle) | all_if(triangle_slots_[triangle] != free_slot));
        return triangle_slots_[triangle] == free_slot ? 1 : 0;
    };
    const uint32_t from = triangles_[patch_.triangle_count - 1];
    uint64_t side = ~(bit(from % 64) - 1);
    for (size_t word = from / 64, seen = 0; word < unused_.size() && seen < style_.jump_window;
         ++word, side = ~uint64_t{0}) {
        for (uint64_t rest = unused_[word] & side; rest != 0 && seen < style_.jump_window; rest &= rest - 1) {
            seen += consider(word * 64 + std::countr_zero(rest));
        }
    }
    side = bit(from % 64) - 1;
    for (size_t word = from / 64 + 1, seen = 0; word-- > first_unused_ && seen < style_.jump_window;
         side = ~uint64_t{0}) {
        for (uint64_t rest = unused_[word] & side; rest != 0 && seen < style_.jump_window;
             rest ^= std::bit_floor(rest)) {
            seen += consider(word * 64 + std::bit_width(rest) - 1);
        }
    }
    return best != UINT64_MAX && start_island(best & 0xffff);
}

/// Strips the patch, and gives up its last triangles until the true size fits.
void Grower::shrink_to_fit() {
    while (true) {
        for (uint32_t attempt = 0; attempt < style_.strip_attempts; ++attempt) {
            make_strip(patch_, attempt, strip_);
            if (fits(limits_, patch_.triangle_count, now().vertices, strip_.restarts(), now().vertex_bits,
                     strip_.reuse_width)) {
                return;
            }
        }
        // Hopes to be one restart luckier next time.
        const uint32_t more_restarts = std::max(strip_.restarts(), now().islands + 1) - now().islands - 1;
        do {
            pop();
        } while (patch_.triangle_count > 1 && !may_fit(now(), patch_.triangle_count, more_restarts));
    }
}

void Grower::grow(uint32_t seed, const Style& style) {
    clear();
    style_ = style;
    rim_ = closing_ = too_far_ = 0;
    if (start_island(seed)) {
        while (patch_.triangle_count < limits_.triangles && (extend() || jump())) {
        }
        shrink_to_fit();
    }
}

void Grower::clear() {
    while (patch_.triangle_count > 0) {
        pop();
    }
}

uint32_t Grower::finished_vertices() const {
    return static_cast<uint32_t>(
        std::count_if(vertices_.begin(), vertices_.begin() + now().vertices,
                      [&](uint16_t vertex) { return triangles_left_[vertex] == 0; }));
}

void Grower::retire(uint32_t triangle) {
    triangle_slots_[triangle] = used_slot;
    unused_[triangle / 64] &= ~bit(triangle % 64);
}

void Grower::discard(uint32_t triangle) {
    retire(triangle);
    for (int corner = 0; corner < 3; ++corner) {
        --triangles_left_[chunk_.triangles[triangle].corners[corner]];
    }
}

void Grower::commit(const BlockSink& sink) {
    std::array<uint16_t, strip::max_vertices> vertices;
    for (uint32_t v = 0; v < strip_.vertex_count; ++v) {
        vertices[v] = vertices_[strip_.vertices[v]];
        vertex_slots_[vertices[v]] = free_slot;
    }
    const auto triangles = std::span(triangles_).first(patch_.triangle_count);
    sink({strip_, std::span(vertices).first(strip_.vertex_count), triangles});
    for (const uint16_t triangle : triangles) {
        retire(triangle);
    }
    for (uint64_t rest = rim_; rest != 0; rest &= rest - 1) {
        border_.push_back(candidates_[std::countr_zero(rest)].triangle);
    }
    patch_.triangle_count = 0;
}

uint32_t Grower::choose_seed(uint32_t skip) {
    // A triangle in a corner is taken while it still has neighbors. Early ones come first, to leave none
    // behind.
    constexpr size_t most_kept = 48;
    std::array<uint32_t, most_kept> costs;
    size_t kept = 0;
    uint32_t best = UINT32_MAX;
    for (size_t i = border_.size() - std::min(border_.size(), most_kept); i < border_.size(); ++i) {
        const uint32_t triangle = border_[i];
        const auto& corners = chunk_.triangles[triangle].corners;
        const uint32_t crowding =
            triangles_left_[corners[0]] + triangles_left_[corners[1]] + triangles_left_[corners[2]];
        const bool is_free = triangle_slots_[triangle] == free_slot;
        costs[kept] = (std::min(crowding, 512U) * 64 + triangle / 16) << 16 | triangle;
        best = std::min(best, costs[kept] | static_cast<uint32_t>(all_if(!is_free)));
        border_[kept] = static_cast<uint16_t>(triangle);
        kept += is_free ? 1 : 0;
    }
    border_.resize(kept);
    while (first_unused_ < unused_.size() && unused_[first_unused_] == 0) {
        ++first_unused_;
    }
    if (skip >= kept) {
        return first_unused_ == unused_.size()
                   ? no_seed
                   : static_cast<uint32_t>(first_unused_ * 64 + std::countr_zero(unused_[first_unused_]));
    }
    if (skip > 0) {
        std::nth_element(costs.begin(), costs.begin() + skip, costs.begin() + kept);
        best = costs[skip];
    }
    return best & 0xffff;
}

} // namespace sp::clusters
