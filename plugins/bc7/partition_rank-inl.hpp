// Estimates how well each partition suits a block, without fitting it.
#if defined(SCENEPRESS_BC7_PARTITION_RANK) == defined(HWY_TARGET_TOGGLE)
#ifdef SCENEPRESS_BC7_PARTITION_RANK
#undef SCENEPRESS_BC7_PARTITION_RANK
#else
#define SCENEPRESS_BC7_PARTITION_RANK
#endif

#include "line_fit-inl.hpp"

#include <bit>

HWY_BEFORE_NAMESPACE();
namespace textures::HWY_NAMESPACE {

/// Each partition's squared deviations from its subsets' means: in all, and along their principal axes.
struct Spreads {
    std::array<V, 64> total;
    std::array<V, 64> along;
};

/// Sums of the texels and of their products. They are whole numbers below 2^24, so floats hold them exactly.
template <int Channels>
class Moments {
public:
    explicit Moments(const Texels<Channels>& texels) {
        for (int row = 0; row < 4; ++row) {
            rows_[row][0].fill(all(0));
            for (int column = 0; column < 4; ++column) {
                const Sums own = sums_of(minus<Channels>(texels[4 * row + column], texels[5]));
                for (int others = 0; others < 1 << column; ++others) {
                    HWY_UNROLL(16) for (int i = 0; i < size; ++i) {
                        rows_[row][others | 1 << column][i] = rows_[row][others][i] + own[i];
                    }
                }
            }
        }
    }

    Spreads spreads(const bc7::Mode& mode) const {
        Spreads result;
        const auto partitions = bc7::partitions(mode);
        for (size_t p = 0; p < partitions.size(); ++p) {
            result.total[p] = result.along[p] = all(0);
            for (int subset = 0; subset < mode.subsets; ++subset) {
                add_spread(partitions[p].texels[subset], result.total[p], result.along[p]);
            }
        }
        return result;
    }

private:
    static constexpr int size = Channels * (Channels + 3) / 2;
    using Sums = std::array<V, size>;

    static constexpr int product(int a, int b) { return Channels + a * (a + 1) / 2 + b; }

    static HWY_INLINE Sums sums_of(const Colour<Channels>& texel) {
        Sums sums;
        EACH_CHANNEL(c) {
            sums[c] = texel[c];
            HWY_UNROLL(4) for (int k = 0; k <= c; ++k) {
                sums[product(c, k)] = texel[c] * texel[k];
            }
        }
        return sums;
    }

    /// The largest eigenvalue follows from the trace and the sum of squares when the third is negligible.
    HWY_INLINE void add_spread(unsigned texels, V& total, V& along) const {
        const auto sum = [&](int i) HWY_ATTR {
            return rows_[0][texels & 15][i] + rows_[1][texels >> 4 & 15][i] +
                   (rows_[2][texels >> 8 & 15][i] + rows_[3][texels >> 12][i]);
        };
        const V per_texel = all(1.0f / static_cast<float>(std::popcount(texels)));
        Colour<Channels> sums;
        V trace = all(0);
        V diagonal = all(0);
        V others = all(0);
        EACH_CHANNEL(c) {
            sums[c] = sum(c);
            const V mean = sums[c] * per_texel;
            const V variance = sum(product(c, c)) - mean * sums[c];
            trace += variance;
            diagonal += variance * variance;
            HWY_UNROLL(4) for (int k = 0; k < c; ++k) {
                const V covariance = sum(product(c, k)) - mean * sums[k];
                others += covariance * covariance;
            }
        }
        const V gap = hn::Sqrt(hn::Max(all(2) * diagonal + all(4) * others - trace * trace, all(0)));
        total += trace;
        along += (trace + gap) * all(0.5f);
    }

    std::array<std::array<Sums, 16>, 4> rows_; ///< for each row, and each set of its four texels
};

/// Hands out a mode's partitions, the most promising first.
class PartitionQueue {
public:
    PartitionQueue(const Spreads& spreads, const bc7::Mode& mode) : count_(bc7::partitions(mode).size()) {
        // What lies off the axis is lost; along it, only the rounding to an index.
        const auto levels = static_cast<float>(1 << mode.index_bits[0]);
        const V kept = all(1 - 1 / (levels * levels));
        for (size_t p = 0; p < count_; ++p) {
            estimates_[p] = spreads.total[p] - kept * spreads.along[p];
        }
    }

    V next() {
        V best = all(0);
        V least = all(forbidden);
        V number = all(0);
        for (size_t p = 0; p < count_; ++p, number += all(1)) {
            estimates_[p] = hn::IfThenElse(number == last_, all(forbidden), estimates_[p]);
            best = hn::IfThenElse(estimates_[p] < least, number, best);
            least = hn::Min(least, estimates_[p]);
        }
        last_ = best;
        return best;
    }

private:
    size_t count_;
    std::array<V, 64> estimates_;
    V last_ = all(-1);
};

} // namespace textures::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
