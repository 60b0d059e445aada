// Codes a unit's points and values with one symbol for each and no choice of guess, which is the quickest.
#pragma once

#include "attributes.hpp"
#include "positions.hpp"

namespace sp::supercompress {

/// Symbols below this are the width of a miss's lanes, and this one stands for 32 bits.
inline constexpr uint32_t full_width = 13;

/// With each sign in the lowest bit.
inline Words folded(Words miss) {
    return miss << 1 ^ -(miss >> 31);
}

inline uint32_t width_symbol(Words miss) {
    const Words all = folded(miss);
    return std::min<uint32_t>(std::bit_width(all[0] | all[1] | all[2] | all[3]), full_width);
}

/// Codes the first lanes of a miss as raw bits.
template <class Coder>
[[gnu::always_inline]] inline Words code_lanes(Coder& coder, uint32_t symbol, uint32_t count, Words given) {
    Words lanes = folded(given);
    if (symbol == full_width) [[unlikely]] {
        for (uint32_t f = 0; f < count; ++f) {
            lanes[f] = code_bits(coder, 32, lanes[f]);
        }
    } else { // two at a time
        const uint32_t low = coder.bits(std::min(count, 2U) * symbol, lanes[0] | lanes[1] << symbol);
        const uint32_t high = count > 2 ? coder.bits((count - 2) * symbol, lanes[2] | lanes[3] << symbol) : 0;
        lanes = Words{low, low >> symbol, high, high >> symbol} & low_bits(symbol);
    }
    return lanes >> 1 ^ -(lanes & 1);
}

/// An encoder has `level_of(point)`.
template <class Coder>
void code_points_quickly(Coder& shared_coder, Unit& unit) {
    constexpr uint32_t is_finer = full_width + 1; // the level follows, and then the width
    Contexts<2 * Distribution::symbols> widths{};
    Distribution levels;
    Held<Coder> coder = shared_coder;
    uint32_t last = 0;
    for (uint32_t vertex = 0; vertex < unit.vertex_count(); ++vertex) {
        if (unit.siblings[vertex] != none) {
            continue;
        }
        const Surroundings around(unit, unit.first_corners[vertex]);
        Floats& position = unit.points[unit.point_of[vertex]];
        uint32_t level = 0;
        if constexpr (Coder::is_encoder) {
            level = coder.level_of(unit.point_of[vertex]);
        }
        const auto predicted = [&] {
            const Words steps =
                rounded((around.a + around.b - around.o) * power_of_two(static_cast<int>(level)));
            return steps & Words{none, none, none, 0};
        };
        const Words given = rounded(position * power_of_two(static_cast<int>(level))) - predicted();
        Distribution& context = widths[around.known == 3 ? last : Distribution::symbols + around.known];
        last = coder.symbol(context, level > 0 ? is_finer : width_symbol(given));
        if (last >= is_finer) {
            level = coder.symbol(levels, level);
            last = std::min(coder.symbol(widths.back(), width_symbol(given)), full_width);
        }
        if (level == off_grid) [[unlikely]] {
            code_raw_point(coder, position);
        } else {
            position = to_floats(predicted() + code_lanes(coder, last, 3, given)) *
                       power_of_two(-static_cast<int>(level));
        }
    }
    put_back(shared_coder, coder);
}

/// `guess(vertex, neighbours)` predicts the values that are no copy.
template <class Coder, class Fields, class Guess>
void code_values_quickly(Coder& shared_coder, const Fields& fields, const Guess& guess,
                         std::span<const Neighbours> neighbours, Words* values) {
    constexpr uint32_t is_as_sibling = full_width + 1;
    constexpr uint32_t is_as_a = full_width + 2;
    Contexts<Neighbours::situations / 2 + Distribution::symbols> symbols{};
    Held<Coder> coder = shared_coder;
    uint32_t last = 0;
    for (uint32_t vertex = 1; vertex < neighbours.size(); ++vertex) {
        const Neighbours& n = neighbours[vertex];
        const Words guessed = guess(vertex, n);
        const Words value = values[vertex];
        const Words given = fields.difference(value, guessed);
        const bool is_usual = n.situation == 4 * Neighbours::across_edge;
        const uint32_t symbol =
            coder.symbol(symbols[is_usual ? Neighbours::situations / 2 + last : n.situation / 2],
                         is_zero(value ^ values[n.a])         ? is_as_a
                         : is_zero(value ^ values[n.sibling]) ? is_as_sibling
                                                              : width_symbol(given));
        last = is_usual ? symbol : last;
        values[vertex] = symbol > full_width
                             ? values[symbol == is_as_a ? n.a : n.sibling]
                             : fields.apply(guessed, code_lanes(coder, symbol, fields.count, given));
    }
    put_back(shared_coder, coder);
}

template <class Coder>
void code_attribute_quickly(Coder& coder, const Unit& unit, const Attribute& attribute,
                            std::span<const Neighbours> neighbours, Words* values) {
    const auto between_a_and_b = [&](const auto& fields) {
        code_values_quickly(
            coder, fields,
            [&](uint32_t, const Neighbours& n) {
                return fields.apply(values[n.a], halved(fields.difference(values[n.b], values[n.a])));
            },
            neighbours, values);
    };
    if (attribute.meaning == Meaning::normal && NormalFields::fits(attribute)) {
        between_a_and_b(NormalFields(attribute));
    } else if (attribute.meaning == Meaning::tangent && TangentFields::fits(attribute)) {
        between_a_and_b(TangentFields(attribute));
    } else {
        const NumberGuesser guesser(unit, attribute);
        code_values_quickly(
            coder, guesser,
            [&](uint32_t vertex, const Neighbours& n) {
                const bool can_unfold =
                    n.situation / 4 == Neighbours::across_edge || attribute.field_count != 2;
                return guesser.guess(can_unfold ? NumberGuesser::unfolded : NumberGuesser::similar, vertex, n,
                                     values);
            },
            neighbours, values);
    }
}

} // namespace sp::supercompress
