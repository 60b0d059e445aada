#include "packer.hpp"

#include "grower.hpp"

namespace sp::clusters {

namespace {

/// Grows many patches from as many seeds, and leaves the best in the grower.
void search(Grower& grower, uint32_t first_seed) {
    constexpr Style styles[] = {
        {10, 1, 8, 8, 32}, {10, 0, 3, 8, 32}, {4, 2, 14, 8, 32}, {16, 1, 64, 8, 32}, {2, 0, 5, 8, 32}};
    constexpr uint32_t attempts = 14;
    uint32_t best_value = 0;
    uint32_t best_seed = first_seed;
    Style best_style;
    for (uint32_t attempt = 0; attempt < attempts; ++attempt) {
        grower.clear();
        const uint32_t seed = grower.choose_seed(attempt);
        const Style& style = styles[attempt % std::size(styles)];
        grower.grow(seed, style);
        // Triangles alone would favor patches that leave scraps, whose vertices must all be stored again.
        const uint32_t value = grower.triangle_count() + 3 * grower.finished_vertices();
        if (value > best_value) {
            best_value = value;
            best_seed = seed;
            best_style = style;
        }
    }
    grower.grow(best_seed, best_style);
}

} // namespace

std::vector<uint16_t> pack(const Chunk& chunk, int exponent, const PackOptions& options,
                           const BlockSink& sink) {
    Grower grower(chunk, exponent, options.limits);
    std::vector<uint16_t> too_wide;
    for (uint32_t seed = grower.choose_seed(); seed != Grower::no_seed; seed = grower.choose_seed()) {
        grower.grow(seed, {});
        if (grower.triangle_count() < (grower.is_on_finer_grid() ? options.fewest_finer : 1)) {
            grower.clear();
            grower.discard(seed);
            too_wide.push_back(static_cast<uint16_t>(seed));
            continue;
        }
        if (options.effort == Effort::max) {
            search(grower, seed);
        }
        grower.commit(sink);
    }
    return too_wide;
}

} // namespace sp::clusters
