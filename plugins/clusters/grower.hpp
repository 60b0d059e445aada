// Grows one cluster's patch of triangles at a time.
#pragma once

#include "extent.hpp"
#include "packer.hpp"

namespace sp::clusters {

/// How a grower ranks the triangles at a patch's rim. The lowest cost is taken first.
struct Style {
    /// For each triangle left at the two shared vertices. Finishing a vertex means never storing it again.
    uint32_t crowding = 20;
    /// For how late those two vertices joined, which keeps the patch round.
    uint32_t lateness = 1;
    /// From this many vertices on, a triangle that would widen the offsets waits until no other is left.
    uint32_t careful_from = 12;
    uint32_t strip_attempts = 1;
    /// How many free triangles on each side along the curve are tried when the rim runs out.
    uint32_t jump_window = 16;
};

class Grower {
public:
    Grower(const Chunk& chunk, int exponent, const Limits& limits);

    /// Replaces the patch by one grown from `seed`. It stays empty if no block can hold that triangle.
    void grow(uint32_t seed, const Style& style);
    uint32_t triangle_count() const { return patch_.triangle_count; }
    bool is_on_finer_grid() const { return triangle_count() > 0 && now().extent.shift() > 0; }
    /// The patch's vertices that no free triangle uses.
    uint32_t finished_vertices() const;

    /// Hands the patch over, and takes its triangles for good.
    void commit(const BlockSink& sink);
    void discard(uint32_t triangle);
    void clear();

    static constexpr uint32_t no_seed = UINT32_MAX;
    /// The best free triangle to start from, after `skip` better ones. The patch must be empty.
    uint32_t choose_seed(uint32_t skip = 0);

private:
    /// The patch after some number of its triangles.
    struct State {
        Extent extent;
        uint32_t vertices = 0;
        uint32_t islands = 0;
        uint32_t vertex_bits = 0;
    };

    /// A free triangle across an edge of the patch.
    struct Candidate {
        uint16_t triangle;
        uint16_t tip;
        uint8_t ends[2]; ///< the edge, as the patch numbers its vertices
    };

    const State& now() const { return states_[patch_.triangle_count]; }
    bool may_fit(const State& state, uint32_t triangles, uint32_t more_restarts = 0) const;
    void push(uint32_t triangle, const State& next);
    void link(uint32_t slot, const Chunk::Triangle& triangle);
    void pop();
    bool start_island(uint32_t triangle);
    uint32_t best_candidate(uint64_t among) const;
    bool extend();
    bool jump();
    void shrink_to_fit();
    void retire(uint32_t triangle);

    const Chunk& chunk_;
    int exponent_;
    Limits limits_;
    bool always_in_reach_;
    Style style_;

    // For each triangle and vertex of the chunk.
    std::vector<uint8_t> triangle_slots_; ///< its place in the patch, or that it is free or used
    std::vector<uint8_t> vertex_slots_;
    std::vector<uint16_t> triangles_left_;
    std::vector<uint64_t> unused_; ///< a bit for each triangle that is not committed
    size_t first_unused_ = 0;
    std::vector<uint16_t> border_; ///< free triangles beside recent blocks

    Patch patch_;
    PatchStrip strip_;
    std::array<State, strip::max_triangles + 1> states_;
    std::array<uint16_t, strip::max_triangles> triangles_{};
    std::array<uint16_t, strip::max_vertices + 1> vertices_{};
    std::array<uint32_t, strip::max_vertices> vertex_costs_{};

    // The rim: bit i of each mask stands for candidate i.
    std::array<Candidate, 64> candidates_{};
    std::array<std::array<uint64_t, 3>, Patch::open + 1> edge_candidates_{};
    uint64_t rim_ = 0;
    uint64_t closing_ = 0;  ///< known to add no vertex
    uint64_t widening_ = 0; ///< known to widen the offsets
    uint64_t too_far_ = 0;  ///< known not to fit
};

} // namespace sp::clusters
