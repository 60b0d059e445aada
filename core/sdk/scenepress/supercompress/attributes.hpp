// Codes the values of a unit's vertices, one attribute after another, when all its triangles and points are
// known. Each value names one of eight guesses, and says whether that is exact.
#pragma once

#include "faces.hpp"

namespace sp::supercompress {

/// The earlier vertices that a vertex is predicted from. Where one is missing, the one before stands in.
struct Neighbours {
    enum Known : uint32_t { nothing, one_corner, edge, across_seam, across_edge };
    static constexpr uint32_t situations = 4 * (across_edge + 1);

    uint32_t a, b;     ///< the other corners of its first triangle
    uint32_t far_a, o; ///< in the triangle across from it, the corner at a's point and the far corner
    uint32_t sibling;
    uint32_t original, original_a;
    uint32_t situation; ///< 4 times what is Known, plus 2 with a sibling, plus 1 with an original
};

inline void find_neighbours(const Unit& unit, Vector<Neighbours>& all) {
    all.resize(unit.vertex_count());
    for (uint32_t vertex = 1; vertex < all.size(); ++vertex) {
        const uint32_t corner = unit.first_corners[vertex];
        const uint32_t after = unit.corners[next(corner)];
        const uint32_t before = unit.corners[previous(corner)];
        const uint32_t a_corner = after < vertex ? next(corner) : previous(corner);
        uint32_t known = uint32_t{after < vertex} + uint32_t{before < vertex};
        Neighbours& n = all[vertex];
        n.a = known > 0 ? unit.corners[a_corner] : vertex - 1;
        n.b = known == 2 ? before : n.a;
        n.far_a = n.o = n.a;
        if (const uint32_t twin = unit.twins[next(corner)]; known == 2 && twin < (corner & ~3U)) {
            n.far_a = unit.corners[next(twin)];
            n.o = unit.corners[previous(twin)];
            known = n.far_a == n.a && unit.corners[twin] == n.b ? Neighbours::across_edge
                                                                : Neighbours::across_seam;
        }
        const bool has_sibling = unit.siblings[vertex] != none;
        const bool has_original = unit.originals[corner] != none;
        n.sibling = has_sibling ? unit.siblings[vertex] : n.o;
        n.original = has_original ? unit.corners[unit.originals[corner]] : n.o;
        n.original_a = has_original ? unit.corners[unit.originals[a_corner]] : n.far_a;
        n.situation = 4 * known + (has_sibling ? 2 : 0) + (has_original ? 1 : 0);
    }
}

inline constexpr uint32_t value_guesses = Distribution::symbols / 2;

/// The guesses that every attribute has. Those below them are each Guesser's own.
enum ValueGuess : uint32_t { same_as_a = 4, same_as_b, same_as_sibling, same_as_original };

/// For UVs, colours and all else that may change evenly over a surface.
class NumberGuesser : public NumberFields {
public:
    enum Guess : uint32_t { unfolded, similar, similar_mirrored, like_original };

    NumberGuesser(const Unit& unit, const Attribute& attribute) : NumberFields(attribute), unit_(unit) {}

    [[gnu::always_inline]] Words guess(uint32_t which, uint32_t vertex, const Neighbours& n,
                                       const Words* values) const {
        const Words a = values[n.a];
        if (which == like_original) {
            return apply(a, values[n.original] - values[n.original_a]);
        }
        const Floats origin = position(n.a);
        const Floats edge = position(n.b) - origin;
        const Floats offset = position(vertex) - origin;
        const float inverse = 1 / (dot(edge, edge) + tiny);
        const Floats normal = cross(edge, offset);
        const Floats along = span(a, values[n.b]);
        Floats aside;
        if (which == unfolded) { // the far triangle's mapping, continued over the edge
            const Floats far = position(n.o) - origin;
            const Floats far_normal = cross(edge, far);
            aside = (along * (dot(far, edge) * inverse) - span(values[n.far_a], values[n.o])) *
                    std::sqrt(dot(normal, normal) / (dot(far_normal, far_normal) + tiny));
        } else { // a mapping that keeps angles
            aside = Floats{along[1], -along[0]} *
                    (std::sqrt(dot(normal, normal)) * (which == similar ? inverse : -inverse));
        }
        return apply(a, rounded(along * (dot(offset, edge) * inverse) + aside));
    }

private:
    Floats position(uint32_t vertex) const { return unit_.points[unit_.point_of[vertex]]; }

    const Unit& unit_;
};

/// For normals and tangents, which the triangles imply.
template <class Fields>
class DirectionGuesser : public Fields {
public:
    enum Guess : uint32_t { of_vertex, corrected, of_point, extended };

    explicit DirectionGuesser(const Attribute& attribute) : Fields(attribute) {}

    [[gnu::always_inline]] Words guess(uint32_t which, uint32_t vertex, const Neighbours& n,
                                       const Words* values) const {
        if (which == extended) {
            return this->apply(values[n.b], this->difference(values[n.far_a], values[n.o]));
        }
        if (which == corrected) { // by how wrong the neighbours' were
            const Words sum = this->difference(values[n.a], at_vertices[n.a]) +
                              this->difference(values[n.b], at_vertices[n.b]);
            return this->apply(at_vertices[vertex], halved(sum));
        }
        if constexpr (std::is_same_v<Fields, NormalFields>) {
            if (which == of_point) {
                return this->fields_of(at_points[point_of[vertex]]);
            }
        }
        return at_vertices[vertex];
    }

    Vector<Words> at_vertices; ///< from each one's own triangles
    Vector<Floats> at_points;  ///< for normals, from all of a point's
    std::span<const uint32_t> point_of;
};

template <class Guesser>
[[gnu::always_inline]] inline Words guess_value(const Guesser& guesser, uint32_t which, uint32_t vertex,
                                                const Neighbours& n, const Words* values) {
    if (which < same_as_a) {
        return guesser.guess(which, vertex, n, values);
    }
    const uint32_t copied[] = {n.a, n.b, n.sibling, n.original};
    return values[copied[which - same_as_a]];
}

/// Codes all values but the first. An encoder has `choose_value(guesser, vertex, neighbours, values,
/// guesses)`. It gives the guess, plus `value_guesses` if that is exact.
template <class Coder, class Guesser>
void code_values(Coder& shared_coder, const Guesser& guesser, std::span<const Neighbours> neighbours,
                 Words* values) {
    // For each vertex, twice the length of its miss in quarters, plus 1 if it was exact.
    Vector<uint32_t> notes(neighbours.size(), 2 * 16);
    Contexts<Neighbours::situations * 3> guesses{};
    Vector<LengthTable> lengths(3 * guesser.count, first_lengths);
    Held<Coder> coder = shared_coder;
    for (uint32_t vertex = 1; vertex < neighbours.size(); ++vertex) {
        const Neighbours& n = neighbours[vertex];
        const uint32_t a = notes[n.a];
        const uint32_t b = notes[n.b];
        Distribution& which = guesses[3 * n.situation + a % 2 + b % 2];
        uint32_t symbol = 0;
        if constexpr (Coder::is_encoder) {
            symbol = coder.choose_value(guesser, vertex, n, values, which);
        }
        symbol = coder.symbol(which, symbol);
        const Words guess = guess_value(guesser, symbol % value_guesses, vertex, n, values);
        const uint32_t expected = (a / 2 + b / 2) / 2;
        if (symbol >= value_guesses) {
            values[vertex] = guess;
            notes[vertex] = 2 * (expected * 3 / 4) + 1;
            continue;
        }
        const Words given = guesser.difference(values[vertex], guess);
        const uint32_t known = n.situation / 4;
        const bool has_edge = known >= Neighbours::edge;
        LengthTable* tables =
            &lengths[guesser.count * (uint32_t{has_edge} + uint32_t{known == Neighbours::across_edge})];
        uint32_t longest = 0;
        uint32_t context = has_edge ? expected : 8 * known + 16 * (n.situation & 2);
        Words miss{};
#pragma GCC unroll 4
        for (uint32_t f = 0; f < 4; ++f) {
            if (f < guesser.count) {
                const Number number = code_signed(coder, tables[f][(context + 2) / 4], given[f]);
                miss[f] = number.value;
                longest = std::max(longest, 4 * number.length);
                context = ((has_edge ? expected : longest) + longest) / 2;
            }
        }
        values[vertex] = guesser.apply(guess, miss);
        notes[vertex] = 2 * (has_edge ? context : expected);
    }
    put_back(shared_coder, coder);
}

inline DirectionGuesser<NormalFields> guess_normals(const Unit& unit, const Attribute& attribute,
                                                    uint32_t weighting) {
    DirectionGuesser<NormalFields> guesser(attribute);
    Vector<Floats> sums(unit.vertex_count());
    sum_normals(unit, weighting, 0, unit.triangle_count(), sums.data());
    guesser.at_vertices.resize(sums.size());
    guesser.at_points.resize(unit.points.size());
    guesser.point_of = unit.point_of;
    for (uint32_t vertex = 0; vertex < sums.size(); ++vertex) {
        guesser.at_vertices[vertex] = guesser.fields_of(sums[vertex]);
        guesser.at_points[unit.point_of[vertex]] += sums[vertex];
    }
    return guesser;
}

inline DirectionGuesser<TangentFields> guess_tangents(const Unit& unit, std::span<const Attribute> attributes,
                                                      uint32_t index, uint32_t normals, uint32_t uvs) {
    DirectionGuesser<TangentFields> guesser(attributes[index]);
    const NormalFields normal_fields(attributes[normals]);
    Vector<Floats> sums;
    sum_tangents(unit, NumberFields(attributes[uvs]), unit.values[uvs], sums);
    guesser.at_vertices.resize(sums.size());
    for (uint32_t vertex = 0; vertex < sums.size(); ++vertex) {
        guesser.at_vertices[vertex] =
            guesser.fields_of(sums[vertex], normal_fields.direction_of(unit.values[normals][vertex]));
    }
    return guesser;
}

} // namespace sp::supercompress
