#pragma once

#include "chunk.hpp"

#include <scenepress/types/dgf.hpp>

namespace sp::clusters {

/// The box of some points, and the largest of their shifts.
struct Extent {
    static constexpr uint32_t too_wide = 1024;

    Floats low = hn::Set(df, std::numeric_limits<float>::infinity());
    Floats high = hn::Set(df, -std::numeric_limits<float>::infinity());

    Extent with(const Point& point) const {
        const Floats p = hn::Load(df, &point.x);
        return {hn::Min(low, p), hn::Max(high, p)};
    }

    int shift() const { return static_cast<int>(hn::ExtractLane(high, 3)); }

    /// The bits of each vertex's offsets, up to a multiple of 4; at least `too_wide` if one is over `widest`.
    uint32_t vertex_bits(int widest) const {
        const Ints exponents = hn::ShiftRight<23>(hn::BitCast(di, high - low)) - hn::Set(di, 126);
        const Ints widths =
            hn::Max(exponents + hn::ConvertInRangeTo(di, hn::Broadcast<3>(high)), hn::Set(di, 1));
        return (sum_xyz(hn::IfThenElse(widths > hn::Set(di, widest), hn::Set(di, too_wide), widths)) + 3) &
               ~3;
    }

    /// Grows as the logarithm of the volume does, by 256 for each doubling.
    int32_t log_volume() const {
        return sum_xyz(hn::ShiftRight<15>(hn::BitCast(di, high - low + hn::Set(df, 1))));
    }

    /// Whether a block's exponent and 24-bit anchor can reach it.
    bool in_reach(int exponent) const {
        const auto reach = static_cast<float>(power_of_two(23 - shift()));
        const auto outside = hn::Max(hn::Neg(low), high) >= hn::Set(df, reach);
        return exponent - shift() >= dgf::min_exponent &&
               hn::AllFalse(df, hn::And(outside, hn::FirstN(df, 3)));
    }
};

} // namespace sp::clusters
