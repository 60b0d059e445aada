// Codes a whole unit.
#pragma once

#include "quick.hpp"
#include "topology.hpp"

namespace sp::supercompress {

/// How one attribute of a unit is predicted.
struct Method {
    enum Kind : uint32_t { numbers, copy, normals, tangents, quick };

    uint32_t kind = numbers;
    uint32_t first = 0;  ///< the attribute that is copied; the normals' Weighting; or the tangents' normals
    uint32_t second = 0; ///< the tangents' UVs
};

/// The most attributes of a unit that may be predicted from its faces, each of which takes a pass over them.
inline constexpr uint32_t max_directions = 8;

/// Tangents come last, since they are predicted from the others.
inline Vector<uint32_t> coding_order(std::span<const Attribute> attributes) {
    Vector<uint32_t> order;
    for (const bool is_late : {false, true}) {
        for (uint32_t i = 0; i < attributes.size(); ++i) {
            if ((attributes[i].meaning == Meaning::tangent) == is_late) {
                order.push_back(i);
            }
        }
    }
    return order;
}

/// An encoder has `choose_method(index)` and `is_quick()`. The decoder's unit must have its counts.
template <class Coder>
void code_unit(Coder& coder, std::span<const Attribute> attributes, Unit& unit) {
    TopologyCoder(coder, unit).run();
    unit.originals.assign(unit.corners.size(), none);
    bool is_quick = false;
    if constexpr (Coder::is_encoder) {
        is_quick = coder.is_quick();
    }
    if (coder.bits(1, is_quick ? 1 : 0) != 0) {
        code_points_quickly(coder, unit);
    } else {
        PositionCoder(coder, unit).run();
    }

    Vector<Neighbours> neighbours;
    find_neighbours(unit, neighbours);
    Vector<bool> is_done(attributes.size());
    uint32_t directions = 0;
    Distribution numbers = first_lengths[1];
    for (const uint32_t i : coding_order(attributes)) {
        Method method;
        if constexpr (Coder::is_encoder) {
            method = coder.choose_method(i);
        }
        for (uint32_t* number : {&method.kind, &method.first, &method.second}) {
            *number = code_unsigned(coder, numbers, *number);
        }
        directions += method.kind == Method::normals || method.kind == Method::tangents ? 1 : 0;
        require(directions <= max_directions, "too many attributes are predicted from the faces");
        const auto done = [&](uint32_t other) { return other < is_done.size() && is_done[other]; };
        const Attribute& attribute = attributes[i];
        Words* values = unit.values[i].data();
        for (uint32_t f = 0; f < attribute.widths.size(); ++f) {
            values[0][f] = attribute.widths[f] > 0 ? code_bits(coder, attribute.widths[f], values[0][f]) : 0;
        }
        if (method.kind == Method::quick) {
            code_attribute_quickly(coder, unit, attribute, neighbours, values);
        } else if (method.kind == Method::numbers) {
            code_values(coder, NumberGuesser(unit, attribute), neighbours, values);
        } else if (method.kind == Method::copy && done(method.first) &&
                   attributes[method.first] == attribute) {
            unit.values[i] = unit.values[method.first];
        } else if (method.kind == Method::normals && NormalFields::fits(attribute) &&
                   method.first < weightings) {
            code_values(coder, guess_normals(unit, attribute, method.first), neighbours, values);
        } else {
            require(method.kind == Method::tangents && TangentFields::fits(attribute) && done(method.first) &&
                        NormalFields::fits(attributes[method.first]) && done(method.second),
                    "an attribute has an unknown kind of prediction");
            code_values(coder, guess_tangents(unit, attributes, i, method.first, method.second), neighbours,
                        values);
        }
        is_done[i] = true;
    }
}

} // namespace sp::supercompress
