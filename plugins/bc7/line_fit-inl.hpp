// Fits two endpoints, and an index for each texel, to a subset of a block. Each SIMD lane holds its own
// block, and no result depends on another lane. Values are floats from 0 to 255.
#if defined(SCENEPRESS_BC7_LINE_FIT) == defined(HWY_TARGET_TOGGLE)
#ifdef SCENEPRESS_BC7_LINE_FIT
#undef SCENEPRESS_BC7_LINE_FIT
#else
#define SCENEPRESS_BC7_LINE_FIT
#endif

#include "encoder.hpp"

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace textures::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

constexpr hn::CappedTag<float, 8> floats;
constexpr hn::RebindToSigned<decltype(floats)> ints;
constexpr size_t lanes = hn::MaxLanes(floats);
using V = hn::Vec<decltype(floats)>;
using Mask = hn::Mask<decltype(floats)>;

template <int Channels>
using Colour = std::array<V, Channels>;
template <int Channels>
using Texels = std::array<Colour<Channels>, 16>;
using Subset = std::array<Mask, 16>;

#define EACH_CHANNEL(c) HWY_UNROLL(4) for (int c = 0; c < Channels; ++c) // NOLINT(bugprone-macro-parentheses)

HWY_INLINE V all(float value) {
    return hn::Set(floats, value);
}

HWY_INLINE V nearest(V value) {
    return hn::Round(value);
}

/// The error given to anything that may not be chosen.
constexpr float forbidden = 1e12f;

/// How a mode stores a line.
struct Precision {
    int endpoint_bits; ///< with the low bit
    bc7::LowBit low_bit;
    int index_bits;
    int alpha_channel = -1; ///< the channel, if any, whose 255s must stay exact
};

template <int Channels>
struct Line {
    Colour<Channels> from;
    Colour<Channels> to;
};

template <int Channels>
struct Fit {
    Line<Channels> line;
    V error;
};

template <int Channels>
HWY_INLINE V dot(const Colour<Channels>& a, const Colour<Channels>& b) {
    V sum = a[0] * b[0];
    HWY_UNROLL(4) for (int c = 1; c < Channels; ++c) {
        sum += a[c] * b[c];
    }
    return sum;
}

template <int Channels>
HWY_INLINE Colour<Channels> minus(Colour<Channels> a, const Colour<Channels>& b) {
    EACH_CHANNEL(c) {
        a[c] -= b[c];
    }
    return a;
}

template <size_t Count>
HWY_INLINE void take_where(Mask mask, const std::array<V, Count>& source, std::array<V, Count>& target) {
    HWY_UNROLL(4) for (size_t i = 0; i < Count; ++i) {
        target[i] = hn::IfThenElse(mask, source[i], target[i]);
    }
}

template <int Channels>
class LineFitter {
public:
    using Point = Colour<Channels>;

    LineFitter(const Texels<Channels>& texels, const Subset& subset, Precision precision)
        : texels_(texels), subset_(subset), precision_(precision) {
        count_ = all(0);
        mean_.fill(all(0));
        for (int i = 0; i < 16; ++i) {
            count_ += hn::IfThenElseZero(subset[i], all(1));
            EACH_CHANNEL(c) {
                mean_[c] += hn::IfThenElseZero(subset[i], texels[i][c]);
            }
        }
        EACH_CHANNEL(c) {
            mean_[c] /= count_;
        }
    }

    /// Starts from the principal axis, then alternates between the best indices for the endpoints and the
    /// best endpoints for the indices. Writes the subset's `indices`.
    Fit<Channels> fit(int rounds, bool nudge, std::array<V, 16>& indices) {
        best_.error = all(hwy::HighestValue<float>());
        best_.line = principal_line();
        Line<Channels> line = best_.line;
        for (int round = 0; round < rounds; ++round) {
            try_line(line, indices);
            if (round + 1 < rounds) {
                line = least_squares_line();
            }
        }
        if (nudge) {
            nudge_endpoints(indices);
        }
        return best_;
    }

private:
    Point principal_axis() const {
        std::array<Point, Channels> scatter;
        EACH_CHANNEL(c) {
            scatter[c].fill(all(0));
        }
        for (int i = 0; i < 16; ++i) {
            Point offset;
            EACH_CHANNEL(c) {
                offset[c] = hn::IfThenElseZero(subset_[i], texels_[i][c] - mean_[c]);
            }
            EACH_CHANNEL(c) {
                HWY_UNROLL(4) for (int k = 0; k <= c; ++k) {
                    scatter[c][k] += offset[c] * offset[k];
                }
            }
        }
        EACH_CHANNEL(c) {
            HWY_UNROLL(4) for (int k = 0; k < c; ++k) {
                scatter[k][c] = scatter[c][k];
            }
        }
        Point axis = scatter[0];
        V widest = scatter[0][0];
        EACH_CHANNEL(c) {
            take_where(scatter[c][c] > widest, scatter[c], axis);
            widest = hn::Max(widest, scatter[c][c]);
        }
        const V shrink = all(1) / (widest + all(1e-3f));
        for (int step = 0; step < 3; ++step) {
            const Point last = axis;
            EACH_CHANNEL(c) {
                axis[c] = dot<Channels>(scatter[c], last) * shrink;
            }
        }
        const V to_unit = all(1) / hn::Sqrt(dot<Channels>(axis, axis) + all(1e-12f));
        EACH_CHANNEL(c) {
            axis[c] *= to_unit;
        }
        return axis;
    }

    Line<Channels> principal_line() const {
        const Point axis = principal_axis();
        V low = all(0);
        V high = all(0);
        for (int i = 0; i < 16; ++i) {
            const V along =
                hn::IfThenElseZero(subset_[i], dot<Channels>(minus<Channels>(texels_[i], mean_), axis));
            low = hn::Min(low, along);
            high = hn::Max(high, along);
        }
        Line<Channels> line;
        EACH_CHANNEL(c) {
            line.from[c] = mean_[c] + low * axis[c];
            line.to[c] = mean_[c] + high * axis[c];
        }
        return line;
    }

    /// The regression of the texels on the weights that they were last given.
    Line<Channels> least_squares_line() const {
        V sum = all(0);
        V squares = all(0);
        Point products;
        products.fill(all(0));
        for (int i = 0; i < 16; ++i) {
            sum += weights_[i];
            squares += weights_[i] * weights_[i];
            EACH_CHANNEL(c) {
                products[c] += weights_[i] * texels_[i][c];
            }
        }
        const V mean_weight = sum / count_;
        const V spread = squares - sum * mean_weight;
        const V per_spread = hn::IfThenElseZero(spread > all(1e-3f), all(1) / hn::Max(spread, all(1e-3f)));
        Line<Channels> line;
        EACH_CHANNEL(c) {
            const V slope = (products[c] - sum * mean_[c]) * per_spread;
            line.from[c] = mean_[c] - mean_weight * slope;
            line.to[c] = line.from[c] + slope;
        }
        return line;
    }

    /// The nearest endpoint whose codes are `first` plus a multiple of `step`, and its squared distance.
    HWY_INLINE std::pair<Point, V> round_point(const Point& point, float first, float step) const {
        const auto codes = static_cast<float>(1 << precision_.endpoint_bits);
        const float widen = 256 / codes * (1 + 1 / codes);
        Point rounded;
        V distance = all(0);
        EACH_CHANNEL(c) {
            const V steps = nearest(point[c] * all((codes - 1) / 255 / step) - all(first / step));
            const V code = hn::Clamp(steps, all(0), all(codes / step - 1)) * all(step) + all(first);
            rounded[c] = hn::Floor(code * all(widen));
            distance += (rounded[c] - point[c]) * (rounded[c] - point[c]);
            if (c == precision_.alpha_channel) {
                distance += hn::IfThenElseZero(hn::And(point[c] > all(254.5f), rounded[c] < all(255)),
                                               all(forbidden));
            }
        }
        return {rounded, distance};
    }

    Line<Channels> round_line(const Line<Channels>& line) const {
        if (precision_.low_bit == bc7::LowBit::none) {
            return {round_point(line.from, 0, 1).first, round_point(line.to, 0, 1).first};
        }
        auto [from, from_miss] = round_point(line.from, 0, 2);
        auto [to, to_miss] = round_point(line.to, 0, 2);
        const auto [odd_from, odd_from_miss] = round_point(line.from, 1, 2);
        const auto [odd_to, odd_to_miss] = round_point(line.to, 1, 2);
        const bool shared = precision_.low_bit == bc7::LowBit::per_subset;
        const Mask both = odd_from_miss + odd_to_miss < from_miss + to_miss;
        take_where(shared ? both : odd_from_miss < from_miss, odd_from, from);
        take_where(shared ? both : odd_to_miss < to_miss, odd_to, to);
        return {from, to};
    }

    /// Rounds the line, gives each texel its nearest index, and keeps the result where it is the best so far.
    void try_line(const Line<Channels>& ideal, std::array<V, 16>& best_indices) {
        const Line<Channels> line = round_line(ideal);
        const V last = all(static_cast<float>((1 << precision_.index_bits) - 1));
        const V to_weight = all(64) / last;
        const Point span = minus<Channels>(line.to, line.from);
        const V to_index = last / hn::Max(dot<Channels>(span, span), all(1));
        std::array<V, 16> indices;
        V error = all(0);
        for (int i = 0; i < 16; ++i) {
            const Point offset = minus<Channels>(texels_[i], line.from);
            indices[i] = hn::Clamp(nearest(dot<Channels>(offset, span) * to_index), all(0), last);
            const V weight = nearest(indices[i] * to_weight) * all(1.0f / 64);
            Point miss;
            EACH_CHANNEL(c) {
                miss[c] = hn::Floor(weight * span[c] + all(0.5f)) - offset[c];
            }
            error += hn::IfThenElseZero(subset_[i], dot<Channels>(miss, miss));
            weights_[i] = hn::IfThenElseZero(subset_[i], weight);
        }
        if (precision_.alpha_channel >= 0) {
            error += hn::IfThenElseZero(loses_opacity(line), all(forbidden));
        }
        const Mask better = error < best_.error;
        best_.error = hn::Min(error, best_.error);
        take_where(better, line.from, best_.line.from);
        take_where(better, line.to, best_.line.to);
        for (int i = 0; i < 16; ++i) {
            best_indices[i] = hn::IfThenElse(hn::And(better, subset_[i]), indices[i], best_indices[i]);
        }
    }

    Mask loses_opacity(const Line<Channels>& line) const {
        const int c = precision_.alpha_channel;
        const V span = line.to[c] - line.from[c];
        Mask lost = hn::MaskFalse(floats);
        for (int i = 0; i < 16; ++i) {
            const Mask is_opaque = hn::And(subset_[i], texels_[i][c] == all(255));
            lost = hn::Or(lost, hn::And(is_opaque, line.from[c] + weights_[i] * span < all(254.5f)));
        }
        return lost;
    }

    /// Rounding each endpoint by itself misses pairs whose errors cancel.
    void nudge_endpoints(std::array<V, 16>& indices) {
        const int step_bits = precision_.endpoint_bits - (precision_.low_bit != bc7::LowBit::none);
        const float step = 256.0f / static_cast<float>(1 << step_bits);
        for (int c = 0; c < Channels; ++c) {
            for (const auto& [from, to] :
                 {std::pair{step, 0.0f}, {-step, 0}, {0, step}, {0, -step}, {step, -step}, {-step, step}}) {
                Line<Channels> line = best_.line;
                line.from[c] += all(from);
                line.to[c] += all(to);
                try_line(line, indices);
            }
        }
    }

    const Texels<Channels>& texels_;
    const Subset& subset_;
    Precision precision_;
    V count_;
    Point mean_;
    std::array<V, 16> weights_; ///< from 0 to 1, of the last line tried; 0 outside the subset
    Fit<Channels> best_;
};

} // namespace textures::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
