// Each lane is a field of its own and no lanes are ever summed, so the result is the same at any vector
// width.
#include "fit.hpp"

#include <scenepress/types/packed.hpp>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "fit.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace sp::packed::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

constexpr hn::CappedTag<int32_t, lanes> di;
constexpr hn::RebindToFloat<decltype(di)> df;
using Ints = hn::Vec<decltype(di)>;
using Floats = hn::Vec<decltype(df)>;

Ints all(int32_t value) {
    return hn::Set(di, value);
}

/// Exact below 2^24, and never too small above.
Ints bit_width(Ints value) {
    const Ints exponent = hn::ShiftRight<23>(hn::BitCast(di, hn::ConvertTo(df, value)));
    return hn::IfThenElse(value < all(0), all(32), hn::Max(exponent - all(126), all(0)));
}

/// The lanes from `first` on of one block.
class Fitter {
public:
    Fitter(const Basis& basis, const Row& widths, const Row* values, size_t first)
        : basis_(basis), groups_(basis.groups), count_(groups_.starts[groups_.count]), values_(values),
          first_(first), width_(load(widths)), unused_bits_(all(32) - width_) {}

    void run(Fit& fit) {
        const Outcome level = measure(values_, level_lows_);
        const Slope slope = choose_slope();
        subtract(slope, fit.residues);
        const Outcome sloped = measure(fit.residues, fit.steps);

        const Ints slope_bits =
            slope.width * all(3) + all(glsl::sp_packed_slope_width_bits + glsl::sp_packed_slope_shift_bits);
        const auto use_slope =
            hn::And(sloped.bits + slope_bits < level.bits, width_ >= all(glsl::sp_packed_min_sloped_width));
        const auto pick = [&](Ints with_slope, Ints without) {
            return hn::IfThenElse(use_slope, with_slope, without);
        };
        const Ints base = pick(sloped.base, level.base);
        const auto has_steps = pick(sloped.step_width, level.step_width) > all(0);
        store(pick(sloped.bits + slope_bits, level.bits), fit.bits);
        store(pick(sloped.residue_width, level.residue_width), fit.residue_width);
        store(pick(sloped.step_width, level.step_width), fit.step_width);
        store(base, fit.base);
        store(pick(slope.width, all(0)), fit.slope_width);
        store(slope.shift, fit.slope_shift);
        for (int axis = 0; axis < 3; ++axis) {
            store(slope.along[axis], fit.slope[axis]);
        }
        for (uint32_t g = 0; g < groups_.count; ++g) {
            const Ints low = hn::IfThenElse(has_steps, pick(load(fit.steps[g]), load(level_lows_[g])), base);
            store(low - base, fit.steps[g]);
            for (uint32_t v = groups_.starts[g]; v < groups_.starts[g + 1]; ++v) {
                store(pick(load(fit.residues[v]), load(values_[v])) - low, fit.residues[v]);
            }
        }
    }

private:
    struct Outcome {
        Ints bits, residue_width, step_width, base;
    };

    struct Slope {
        Ints along[3];
        Ints width, shift;
    };

    Ints load(const Row& row) const { return hn::Load(di, row.lane + first_); }
    void store(Ints value, Row& row) const { hn::Store(value, di, row.lane + first_); }

    /// The shorter way round from `from` to `to`, since fields wrap.
    Ints distance(Ints from, Ints to) const {
        return hn::Shr(hn::Shl(to - from, unused_bits_), unused_bits_);
    }

    /// Finds each group's lowest value, and the widths that the values need.
    Outcome measure(const Row* values, Row* lows) const {
        Ints residue_bits = all(0);
        Ints first_low = all(0);
        Ints lowest = all(0);
        Ints highest = all(0);
        for (uint32_t g = 0; g < groups_.count; ++g) {
            const Ints first = load(values[groups_.starts[g]]);
            Ints below = all(0);
            Ints above = all(0);
            for (uint32_t v = groups_.starts[g] + 1; v < groups_.starts[g + 1]; ++v) {
                // At the top of the lane, so that the difference wraps as the field does.
                const Ints offset = hn::Shl(load(values[v]) - first, unused_bits_);
                below = hn::Min(below, offset);
                above = hn::Max(above, offset);
            }
            below = hn::Shr(below, unused_bits_);
            residue_bits = hn::Or(residue_bits, hn::Shr(above, unused_bits_) - below);
            store(first + below, lows[g]);
            first_low = g == 0 ? first + below : first_low;
            lowest = hn::Min(lowest, distance(first_low, first + below));
            highest = hn::Max(highest, distance(first_low, first + below));
        }
        const Ints residue_width = hn::Min(bit_width(residue_bits), width_);
        const Ints step_width =
            hn::IfThenElseZero(residue_width < width_, hn::Min(bit_width(highest - lowest), width_));
        const auto has_base = hn::Max(residue_width, step_width) < width_;
        const Ints bits = residue_width * all(count_) + step_width * all(groups_.count) +
                          hn::IfThenElseZero(has_base, width_);
        return {bits, residue_width, step_width, hn::IfThenElseZero(has_base, first_low + lowest)};
    }

    Slope choose_slope() {
        Floats moments[3] = {hn::Zero(df), hn::Zero(df), hn::Zero(df)};
        for (uint32_t g = 0; g < groups_.count; ++g) {
            const Ints first = load(values_[groups_.starts[g]]);
            for (uint32_t v = groups_.starts[g]; v < groups_.starts[g + 1]; ++v) {
                const Floats value = hn::ConvertTo(df, distance(first, load(values_[v])));
                hn::Store(value, df, offsets_[v]);
                for (int axis = 0; axis < 3; ++axis) {
                    moments[axis] += value * hn::Set(df, basis_.centered[v][axis]);
                }
            }
        }
        Floats exact[3];
        for (int axis = 0; axis < 3; ++axis) {
            const float* row = basis_.inverse[axis];
            exact[axis] = moments[0] * hn::Set(df, row[0]) + moments[1] * hn::Set(df, row[1]) +
                          moments[2] * hn::Set(df, row[2]);
        }
        // Rounding the slope should add little to what the exact one leaves.
        const Floats tolerance = hn::Max(spread_around(exact), hn::Set(df, 1)) * hn::Set(df, 0.5F);
        const auto exponent = [](Floats value) {
            return hn::ShiftRight<23>(hn::BitCast(di, value)) - all(127);
        };
        const Floats steepest = hn::Max(hn::Max(hn::Abs(exact[0]), hn::Abs(exact[1])), hn::Abs(exact[2]));
        Slope slope;
        slope.shift =
            hn::Clamp(hn::Min(exponent(hn::Set(df, basis_.reach) / tolerance), all(14) - exponent(steepest)),
                      all(0), all(15));
        const Floats scale = hn::BitCast(df, hn::ShiftLeft<23>(slope.shift + all(127)));
        Ints magnitudes = all(0);
        for (int axis = 0; axis < 3; ++axis) {
            slope.along[axis] =
                hn::NearestInt(hn::Clamp(exact[axis] * scale, hn::Set(df, -32767), hn::Set(df, 32767)));
            magnitudes =
                hn::Or(magnitudes, hn::Xor(slope.along[axis], hn::BroadcastSignBit(slope.along[axis])));
        }
        slope.width = bit_width(magnitudes) + all(1);
        return slope;
    }

    Floats spread_around(const Floats (&slope)[3]) const {
        Floats widest = hn::Zero(df);
        for (uint32_t g = 0; g < groups_.count; ++g) {
            Floats low = hn::Set(df, 1e30F);
            Floats high = hn::Neg(low);
            for (uint32_t v = groups_.starts[g]; v < groups_.starts[g + 1]; ++v) {
                Floats rest = hn::Load(df, offsets_[v]);
                for (int axis = 0; axis < 3; ++axis) {
                    rest -= slope[axis] * hn::Set(df, basis_.centered[v][axis]);
                }
                low = hn::Min(low, rest);
                high = hn::Max(high, rest);
            }
            widest = hn::Max(widest, high - low);
        }
        return widest;
    }

    void subtract(const Slope& slope, Row* rests) const {
        for (uint32_t v = 0; v < count_; ++v) {
            const Ints sum = slope.along[0] * all(basis_.grid[0][v]) +
                             slope.along[1] * all(basis_.grid[1][v]) +
                             slope.along[2] * all(basis_.grid[2][v]);
            store(load(values_[v]) - hn::Shr(sum, slope.shift), rests[v]);
        }
    }

    const Basis& basis_;
    const Groups& groups_;
    uint32_t count_;
    const Row* values_;
    size_t first_;
    Ints width_;
    Ints unused_bits_;
    Row level_lows_[max_vertices];
    alignas(32) float offsets_[max_vertices][lanes];
};

void fit_lanes(const Basis& basis, const Row& widths, const Row* values, Fit& fit) {
    for (size_t first = 0; first < lanes; first += hn::Lanes(di)) {
        Fitter(basis, widths, values, first).run(fit);
    }
}

} // namespace
} // namespace sp::packed::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace sp::packed {

HWY_EXPORT(fit_lanes);

void fit_fields(const Basis& basis, const Row& widths, const Row* values, Fit& fit) {
    HWY_DYNAMIC_DISPATCH(fit_lanes)(basis, widths, values, fit);
}

} // namespace sp::packed
#endif
