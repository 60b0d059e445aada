#include "coarsen.hpp"

#include "divide.hpp"
#include "regrow.hpp"

namespace lod {
namespace {

constexpr int max_tries = 3;

/// The simplifier does not see a spike that shortens or a fin that narrows, and one such place would set the
/// error of the group and of all above it. Tells whether a few locks may mend that.
bool has_few_strays(const Coarser& result, float estimate, const Past& past, size_t triangles) {
    const size_t strays = result.measured.strays.size();
    return result.error > std::max(2.5F * estimate, 1.5F * past.error) && strays > 0 &&
           strays <= triangles / 32;
}

void lock_triangles(Patch& patch, std::span<const uint32_t> numbers) {
    for (const uint32_t t : numbers) {
        for (const uint32_t point : patch.points_of(patch.triangles[t])) {
            patch.locks[point] = 1;
        }
    }
    for (size_t v = 0; v < patch.locks.size(); ++v) {
        patch.locks[v] = patch.locks[patch.points[v]];
    }
}

} // namespace

std::optional<Coarser> coarsen(Patch patch, const Past& past, const TriangleBlocks& finest,
                               const Style& style, size_t piece_size) {
    std::erase_if(patch.triangles,
                  [&](const Triangle& t) { return common::repeats_index(patch.points_of(t)); });
    std::optional<Coarser> best;
    for (int tries = 1;; ++tries) {
        Coarser result{patch};
        const std::optional<float> estimate = halve(result.patch, style);
        if (!estimate) {
            return best;
        }
        if (style.keeps_area) {
            regrow(result.patch, patch.triangles, *estimate, style.box);
        }
        result.lengths = divide(result.patch, piece_size);
        result.measured = measure_deviation(
            result.patch, {patch.triangles, past.deviation, past.witnesses, result.lengths, finest},
            *estimate);
        result.error = std::max({past.error, *estimate, result.measured.deviation.distance});

        const bool is_last =
            tries == max_tries || !has_few_strays(result, *estimate, past, patch.triangles.size());
        if (!is_last) {
            lock_triangles(patch, result.measured.strays);
        }
        if (!best || result.error < best->error) {
            best = std::move(result);
        }
        if (is_last) {
            return best;
        }
    }
}

} // namespace lod
