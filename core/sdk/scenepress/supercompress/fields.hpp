// The difference between two values of an attribute, for each Meaning. docs/types.md has the fields.
#pragma once

#include "entropy.hpp"
#include "unit.hpp"

namespace sp::supercompress {

inline uint32_t low_bits(uint32_t width) {
    return static_cast<uint32_t>((uint64_t{1} << width) - 1);
}

/// Each class has `count`, the lanes of a difference; `difference(value, guess)`; and `apply(guess,
/// difference)`, which undoes that, and gives valid fields for any difference.
class NumberFields {
public:
    explicit NumberFields(const Attribute& attribute) : count(attribute.field_count) {
        for (uint32_t f = 0; f < count; ++f) {
            masks_[f] = low_bits(attribute.widths[f]);
            halves_[f] = masks_[f] / 2 + 1;
        }
        if (attribute.meaning == Meaning::signed_numbers) {
            signs_ = halves_;
        }
    }

    Words difference(Words value, Words guess) const {
        return ((value - guess + halves_) & masks_) - halves_;
    }
    Words apply(Words guess, Words difference) const { return (guess + difference) & masks_; }
    /// The true difference, which does not wrap.
    Floats span(Words from, Words to) const { return to_floats((to ^ signs_) - (from ^ signs_)); }

    uint32_t count;

private:
    Words masks_{}, halves_{}, signs_{};
};

/// The other half of the octahedron is unfolded over the side of the square that the guess is nearest to.
class NormalFields {
public:
    static constexpr uint32_t count = 2;

    static bool fits(const Attribute& attribute) {
        const auto& widths = attribute.widths;
        return attribute.field_count == 3 && std::max(widths[0], widths[1]) <= 16 && widths[2] == 1;
    }

    explicit NormalFields(const Attribute& attribute)
        : masks_{low_bits(attribute.widths[0]), low_bits(attribute.widths[1]), 1},
          middle_(to_floats(masks_) * 0.5F) {}

    Words difference(Words value, Words guess) const {
        const Words unfolded = unfolded_masks(guess);
        const Words halves = unfolded ^ unfolded >> 1;
        const Words mirror = value[2] != guess[2] ? folding(unfolded) : Words{};
        return (((value ^ mirror) - guess + halves) & unfolded) - halves;
    }

    Words apply(Words guess, Words difference) const {
        const Words unfolded = unfolded_masks(guess);
        const Words sum = (guess + difference) & unfolded;
        const uint32_t is_other = is_zero(sum & ~masks_) ? 0 : 1;
        return (sum ^ (folding(unfolded) & -is_other)) | Words{0, 0, guess[2] ^ is_other};
    }

    /// The fields of a direction of any length.
    Words fields_of(Floats n) const {
        const Floats size = absolute(n);
        const float scale = 1 / (size[0] + size[1] + size[2] * (n[2] > 0 ? 1 / stretch : 1) + tiny);
        const Words square = rounded(middle_ + middle_ * Floats{n[0] + n[1], n[1] - n[0]} * scale) & masks_;
        return Words{square[0], square[1], n[2] > 0 ? 1U : 0U};
    }

    /// Not of unit length.
    Floats direction_of(Words fields) const {
        const Floats p = (to_floats(fields) - middle_) / Floats{middle_[0], middle_[1], 1, 1};
        const float height = 1 - std::max(std::abs(p[0]), std::abs(p[1]));
        return Floats{(p[0] - p[1]) * 0.5F, (p[0] + p[1]) * 0.5F, height * (fields[2] != 0 ? stretch : -1)};
    }

private:
    static constexpr float stretch = 1.01F;

    /// The masks of u and v, with one more bit for the one that is unfolded.
    Words unfolded_masks(Words guess) const {
        const Floats margin = middle_ - absolute(to_floats(guess) - middle_);
        return margin[0] < margin[1] ? Words{2 * masks_[0] + 1, masks_[1]}
                                     : Words{masks_[0], 2 * masks_[1] + 1};
    }

    Words folding(Words unfolded) const { return unfolded & std::bit_cast<Words>(unfolded != masks_); }

    Words masks_;
    Floats middle_;
};

/// One angle around the diamond, and a whole turn more where the handedness differs.
class TangentFields {
public:
    static constexpr uint32_t count = 1;

    static bool fits(const Attribute& attribute) {
        const auto& widths = attribute.widths;
        return widths[0] <= 16 && widths[1] == 1 && widths[2] <= 1 && widths[3] == 0;
    }

    explicit TangentFields(const Attribute& attribute)
        : mask_(low_bits(attribute.widths[0])), turn_(2 * mask_ + 2), hand_(attribute.widths[2]) {}

    Words difference(Words value, Words guess) const {
        const uint32_t angle = ((angle_of(value) - angle_of(guess) + turn_ / 2) & (turn_ - 1)) - turn_ / 2;
        return Words{angle + (value[2] != guess[2] ? turn_ : 0)};
    }

    Words apply(Words guess, Words difference) const {
        const uint32_t angle = (angle_of(guess) + difference[0]) & (turn_ - 1);
        const uint32_t is_lower = angle > mask_ ? 1 : 0;
        const uint32_t flips = difference[0] + turn_ / 2 >= turn_ ? hand_ : 0;
        return Words{(angle ^ -is_lower) & mask_, 1 - is_lower, guess[2] ^ flips};
    }

    /// The fields of a tangent of any length, whose last lane is positive if it is left-handed.
    Words fields_of(Floats tangent, Floats n) const {
        const Floats axis = std::abs(n[1]) > std::abs(n[2]) ? Floats{n[1], -n[0]} : Floats{n[2], 0, -n[0]};
        const float p = dot(tangent, axis) * std::sqrt(dot(n, n));
        const float q = dot(tangent, cross(axis, n));
        const float along = (p / (std::abs(p) + std::abs(q) + tiny) + 1) * 0.5F * static_cast<float>(mask_);
        return Words{rounded(Floats{along})[0] & mask_, q > 0 ? 1U : 0U, tangent[3] > 0 ? hand_ : 0};
    }

private:
    uint32_t angle_of(Words fields) const { return fields[0] ^ (fields[1] != 0 ? 0 : turn_ - 1); }

    uint32_t mask_, turn_, hand_;
};

} // namespace sp::supercompress
