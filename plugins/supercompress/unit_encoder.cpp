#include "unit_encoder.hpp"

#include "repeats.hpp"

#include <scenepress/supercompress/model.hpp>

#include <optional>

namespace sp::supercompress {
namespace {

// The choices are greedy. These are in bits, and stand in for what a choice does to later ones.
constexpr float keeping_gain = 2; ///< of staying with an original
constexpr float naming_cost = 8;  ///< of an original: about half, since its neighbours share it
constexpr float value_gain = 10;  ///< of an attribute that equals the original's
constexpr float good_point = 16;  ///< below which no other original is sought
constexpr float good_value = 2;   ///< below which no other guess is tried
constexpr float least_miss = 2;   ///< that an inexact value takes

/// About what the lanes of a miss take beyond the least that any takes.
float bits_for(Words miss) {
    const Floats sizes = absolute(to_floats(miss)) * 2 + 1;
    return rough_log2(sizes[0] * sizes[1]) + rough_log2(sizes[2] * sizes[3]);
}

/// Guesses with a lower frequency are not tried, but for now and then, so that they can come back.
uint32_t rare_below(uint32_t index) {
    return index % 4 == 0 ? 0 : (1U << Distribution::bits) / 64;
}

class UnitEncoder : public Encoder {
public:
    UnitEncoder(UnitBuilder& built, std::span<const Attribute> attributes, Effort effort)
        : unit_(built.unit), levels_(built.levels), attributes_(attributes),
          is_fast_(effort == Effort::fast) {}

    bool is_quick() const { return is_fast_; }
    uint32_t level_of(uint32_t point) const { return levels_[point]; }

    PointChoice choose_point(uint32_t corner, const Surroundings& around, const Plane& plane,
                             const Distribution& guesses) {
        PointChoice choice{.level = levels_[unit_.corner_points[corner]]};
        const float scale = power_of_two(static_cast<int>(choice.level));
        const Floats position = unit_.position(corner);
        const auto cost = [&](uint32_t guess) {
            const Floats miss = plane.to_own((position - around.predict(guess)) * scale);
            return bits_for(rounded(guess < shifted ? miss - plane.rise(miss) : miss));
        };
        float least = HUGE_VALF;
        const auto consider = [&](uint32_t guess, float more) {
            const float bits = cost(guess) + more;
            const bool is_better = bits < least;
            choice.guess = is_better ? guess : choice.guess;
            least = is_better ? bits : least;
            return is_better;
        };
        const uint32_t rare = rare_below(unit_.corner_points[corner]);
        const uint32_t plain = around.known == 3 ? shifted : around.known == 2 ? past_a : at_a;
        for (uint32_t guess = 0; guess < plain; ++guess) {
            if (guess == parallelogram || guesses.frequency(guess) >= rare) {
                consider(guess, cost_of(guesses, guess));
            }
        }
        if (around.has_original()) {
            const float saved = saved_on_values(corner) + keeping_gain;
            consider(shifted, cost_of(guesses, shifted) - saved);
            consider(turned, cost_of(guesses, turned) - saved);
        }
        if (least < good_point && choice.guess >= shifted) {
            return choice;
        }
        if (!repeats_) {
            const uint32_t uvs = find_uvs();
            repeats_.emplace(unit_, uvs == none ? nullptr : &unit_.values[uvs]);
        }
        uint32_t* originals = &unit_.originals[corner & ~3U];
        const std::array inherited{originals[0], originals[1], originals[2]};
        for (const auto [original, is_mirrored] : repeats_->find(corner)) {
            set_original(unit_, corner, original, is_mirrored);
            float more = naming_cost - saved_on_values(corner);
            if (around.known == 0) {
                const Floats edge = unit_.position(next(corner)) - position;
                const Floats other = unit_.position(unit_.originals[next(corner)]) - unit_.position(original);
                more -= std::max(bits_for(rounded(edge)) - bits_for(rounded(edge - other)), 0.0F);
            }
            const bool is_shifted = consider(shifted, more);
            if ((around.known == 3 && consider(turned, more)) || is_shifted) {
                choice.original = original;
                choice.is_mirrored = is_mirrored;
            }
        }
        std::ranges::copy(inherited, originals);
        return choice;
    }

    template <class Guesser>
    [[gnu::always_inline]] uint32_t choose_value(const Guesser& guesser, uint32_t vertex, const Neighbours& n,
                                                 const Words* values, const Distribution& guesses) const {
        const Words value = values[vertex];
        const uint32_t rare = rare_below(vertex);
        uint32_t best = 0;
        float least = HUGE_VALF;
        const auto consider = [&](uint32_t symbol, float more) {
            const float bits = cost_of(guesses, symbol) + more;
            best = bits < least ? symbol : best;
            least = std::min(least, bits);
        };
#pragma GCC unroll 4
        for (uint32_t guess = same_as_a; guess < value_guesses; ++guess) {
            consider(guess + value_guesses,
                     is_zero(value ^ guess_value(guesser, guess, vertex, n, values)) ? 0 : HUGE_VALF);
        }
        if (least < good_value) {
            return best;
        }
#pragma GCC unroll 8
        for (uint32_t guess = 0; guess < value_guesses; ++guess) {
            const uint32_t frequency =
                guesses.frequency(guess) + (guess < same_as_a ? guesses.frequency(guess + value_guesses) : 0);
            if (frequency >= rare || (guess + 1 == value_guesses && least == HUGE_VALF)) {
                const Words miss = guesser.difference(value, guess_value(guesser, guess, vertex, n, values));
                const bool is_exact = is_zero(miss);
                consider(guess + (is_exact ? value_guesses : 0), is_exact ? 0 : bits_for(miss) + least_miss);
            }
        }
        return best;
    }

    Method choose_method(uint32_t index) {
        const Attribute& attribute = attributes_[index];
        const auto bytes = [&](uint32_t i) { return std::as_bytes(std::span(unit_.values[i])); };
        for (uint32_t other = index - std::min(index, 8U); other < index; ++other) {
            if (attributes_[other] == attribute && std::ranges::equal(bytes(other), bytes(index))) {
                return {Method::copy, other};
            }
        }
        if (is_fast_) {
            return {Method::quick};
        }
        if (attribute.meaning < Meaning::normal || ++directions_ > max_directions) {
            return {};
        }
        if (attribute.meaning == Meaning::normal) {
            return {Method::normals, choose_weighting(index)};
        }
        const auto normals = std::ranges::find(attributes_, Meaning::normal, &Attribute::meaning);
        if (normals != attributes_.end()) {
            const auto first = static_cast<uint32_t>(normals - attributes_.begin());
            return {Method::tangents, first, find_uvs() == none ? first : find_uvs()};
        }
        return {};
    }

private:
    /// The first attribute that may be a set of UVs.
    uint32_t find_uvs() const {
        const auto found = std::ranges::find_if(attributes_, [](const Attribute& attribute) {
            return attribute.field_count == 2 && attribute.meaning <= Meaning::signed_numbers;
        });
        return found == attributes_.end() ? none : static_cast<uint32_t>(found - attributes_.begin());
    }

    /// A rough count of the bits that a corner's original saves on its attributes.
    float saved_on_values(uint32_t corner) const {
        float saved = 0;
        const uint32_t vertex = unit_.corners[corner];
        for (const auto& values : std::span(unit_.values).first(std::min<size_t>(unit_.values.size(), 4))) {
            const auto is_as = [&](uint32_t other) {
                return is_zero(values[vertex] ^ values[unit_.corners[other]]);
            };
            saved += is_as(unit_.originals[corner]) && !is_as(next(corner)) && !is_as(previous(corner))
                         ? value_gain
                         : 0;
        }
        return saved;
    }

    /// Tries each on some runs of triangles.
    uint32_t choose_weighting(uint32_t index) const {
        constexpr uint32_t run = 256;
        const NormalFields fields(attributes_[index]);
        const uint32_t count = unit_.triangle_count();
        std::pair<float, uint32_t> best(HUGE_VALF, by_area);
        for (uint32_t weighting = 0; weighting < weightings; ++weighting) {
            Vector<Floats> sums(unit_.vertex_count());
            float bits = 0;
            for (uint32_t begin = 0; begin < count; begin += 8 * run) {
                const uint32_t end = std::min(begin + run, count);
                sum_normals(unit_, weighting, begin, end, sums.data());
                for (uint32_t t = begin; t < end; t += 2) {
                    const uint32_t vertex = unit_.corners[4 * t + 2];
                    bits += bits_for(
                        fields.difference(unit_.values[index][vertex], fields.fields_of(sums[vertex])));
                }
            }
            best = std::min(best, {bits, weighting});
        }
        return best.second;
    }

    Unit& unit_;
    std::span<const uint8_t> levels_;
    std::span<const Attribute> attributes_;
    bool is_fast_;
    uint32_t directions_ = 0;
    std::optional<RepeatFinder> repeats_;
};

} // namespace

void encode_unit(UnitBuilder& built, std::span<const Attribute> attributes, Effort effort, Bytes& out) {
    UnitEncoder encoder(built, attributes, effort);
    code_unit(encoder, attributes, built.unit);
    encoder.finish(out);
}

} // namespace sp::supercompress
