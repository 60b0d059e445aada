// Codes a unit's points, each where its first triangle needs it. A point is predicted from the triangles
// beside it, by the parallelogram rule of Touma and Gotsman, "Triangle Mesh Compression" (1998), or from an
// earlier triangle that its own repeats.
#pragma once

#include "entropy.hpp"
#include "unit.hpp"

namespace sp::supercompress {

/// A point's level is how many times finer than the unit's its grid is. This one marks floats on no grid.
inline constexpr uint32_t off_grid = Distribution::symbols - 1;

/// With a and b the other corners of the point's triangle, and o the far corner of the one across from it.
enum PointGuess : uint32_t {
    parallelogram, ///< a + b - o
    at_a,
    at_b,
    past_a, ///< 2 a - o
    past_b,
    beside_a, ///< the parallelogram over the next triangle on that side
    beside_b,
    blended, ///< the mean of the parallelograms
    shifted, ///< the original, moved
    turned,  ///< the original, also turned, mirrored or scaled
    point_guesses,
    // These two are no guesses, and come before one.
    finer = point_guesses, ///< the point's level follows
    repeats,               ///< the original follows
};

/// The triangles that a triangle repeats are given by their corners. One that runs the other way is mirrored.
inline void set_original(Unit& unit, uint32_t corner, uint32_t original, bool is_mirrored) {
    unit.originals[corner] = original;
    unit.originals[next(corner)] = is_mirrored ? previous(original) : next(original);
    unit.originals[previous(corner)] = is_mirrored ? next(original) : previous(original);
}

/// The edge between two corners of a triangle.
inline uint32_t edge_between(uint32_t a, uint32_t b) {
    return next(a) == b ? a : b;
}

/// A triangle repeats the neighbour of what its own neighbour repeats.
inline void inherit_original(Unit& unit, uint32_t first) {
    for (uint32_t edge = first; edge < first + 3; ++edge) {
        const uint32_t twin = unit.twins[edge];
        if (twin < first && unit.originals[twin] != none) {
            const uint32_t far_edge = edge_between(unit.originals[twin], unit.originals[next(twin)]);
            if (const uint32_t across = unit.twins[far_edge]; across < first) {
                const bool is_mirrored = far_edge != unit.originals[twin];
                set_original(unit, edge, is_mirrored ? next(across) : across, is_mirrored);
                return;
            }
        }
    }
}

/// What is known around a corner when its point is coded.
class Surroundings {
public:
    Surroundings(const Unit& unit, uint32_t corner)
        : unit_(unit), corner_(corner), point_(unit.corner_points[corner]) {
        const uint32_t after = unit.corner_points[next(corner)];
        const uint32_t before = unit.corner_points[previous(corner)];
        const uint32_t o_point = far_point(next(corner));
        a_point = after;
        b_point = before;
        if (std::max({after, before, o_point}) < point_) [[likely]] {
            a = unit.points[after];
            b = unit.points[before];
            o = unit.points[o_point];
            return;
        }
        known = uint32_t{after < point_} + uint32_t{before < point_};
        a_point = after < point_ ? after : before < point_ ? before : point_ - (point_ > 0);
        b_point = known == 2 ? before : a_point;
        a = point_ > 0 ? unit.points[a_point] : Floats{};
        b = point_ > 0 ? unit.points[b_point] : Floats{};
        o = (a + b) * 0.5F;
    }

    bool has_original() const { return unit_.originals[corner_] != none; }

    [[gnu::always_inline]] Floats predict(uint32_t guess) const {
        static constexpr float weights[][2] = {{1, -1}, {0, 0}, {1, 0}, {0, -1}, {2, -1}};
        if (guess <= past_b) {
            return a + (b - a) * weights[guess][0] + (o - a) * weights[guess][1];
        }
        if (guess >= shifted) {
            return !has_original() ? a : guess == shifted ? from_shifted() : from_turned();
        }
        Floats sum = a + b - o;
        float count = 1;
        for (const uint32_t side : {beside_a, beside_b}) {
            Floats other;
            if ((guess == side || guess == blended) && beside(side == beside_a, other)) {
                sum = guess == side ? other : sum + other;
                count += guess == side ? 0 : 1;
            }
        }
        return sum / count;
    }

    uint32_t known = 3; ///< of a, b and o, in this order. The others stand in for them.
    uint32_t a_point, b_point;
    Floats a, b, o;

private:
    /// The point across an edge.
    uint32_t far_point(uint32_t edge) const {
        const uint32_t twin = unit_.twins[edge];
        return twin == none ? none : unit_.corner_points[previous(twin)];
    }

    /// Turns around the point, across its edge to a or to b, for a triangle that has a whole parallelogram.
    bool beside(bool is_a, Floats& result) const {
        const uint32_t twin = unit_.twins[is_a ? corner_ : previous(corner_)];
        if (twin == none) {
            return false;
        }
        const uint32_t gate = is_a ? previous(twin) : next(twin);
        const uint32_t from = unit_.corner_points[gate];
        const uint32_t to = unit_.corner_points[next(gate)];
        const uint32_t far = far_point(gate);
        if (std::max({from, to, far}) >= point_) {
            return false;
        }
        result = unit_.points[from] + unit_.points[to] - unit_.points[far];
        return true;
    }

    Floats original(uint32_t corner) const { return unit_.position(unit_.originals[corner]); }

    Floats from_shifted() const {
        const uint32_t a_corner =
            unit_.corner_points[next(corner_)] == a_point ? next(corner_) : previous(corner_);
        return known == 0 ? a : a + (original(corner_) - original(a_corner));
    }

    /// Puts the original's point in the frame of its a, b and o, and takes it out of this one's.
    Floats from_turned() const {
        const uint32_t a0 = unit_.originals[next(corner_)];
        const uint32_t b0 = unit_.originals[previous(corner_)];
        const uint32_t gate = edge_between(a0, b0);
        const uint32_t far = far_point(gate);
        if (known < 3 || far >= point_) {
            return from_shifted();
        }
        const Floats origin = unit_.position(a0);
        const Floats edge0 = unit_.position(b0) - origin;
        const Floats normal0 = cross(edge0, unit_.points[far] - origin);
        const Floats inward0 = cross(normal0, edge0);
        const Floats offset = original(corner_) - origin;
        const Floats edge = b - a;
        const Floats normal = cross(edge, o - a);
        const float length0 = dot(edge0, edge0) + tiny;
        const float scale = std::sqrt(dot(edge, edge) / length0);
        const float areas = std::sqrt(dot(normal0, normal0)) * std::sqrt(dot(normal, normal)) + tiny;
        const float up = dot(offset, normal0) * scale / areas;
        return a + edge * (dot(offset, edge0) / length0) +
               cross(normal, edge) * (dot(offset, inward0) / length0 / areas) +
               normal * (gate == a0 ? up : -up);
    }

    const Unit& unit_;
    uint32_t corner_;
    uint32_t point_;
};

/// The plane of a, b and o. What a guess misses along two axes tells what it misses along the third.
class Plane {
public:
    explicit Plane(const Surroundings& around) {
        const Floats normal = cross(around.b - around.a, around.o - around.a);
        const Floats size = absolute(normal);
        const Ints beats_next = size > __builtin_shufflevector(size, size, 1, 2, 0, 3);
        order_ = &orders[equal_lanes(std::bit_cast<Words>(beats_next), ~Words{}) & 7];
        const Floats turned = to_own(normal);
        slopes_ = turned / -(turned[2] + tiny);
    }

    /// Turns the axes so that the last is nearest to the normal, and back.
    template <class Vector>
    Vector to_own(Vector v) const {
        return (*order_)[0](v);
    }
    Words from_own(Words v) const { return (*order_)[1](v); }

    /// In the third lane, what goes with the first two.
    Floats rise(Floats own) const {
        const Floats terms = own * slopes_;
        return Floats{0, 0, terms[0] + terms[1], 0};
    }

private:
    using Order = std::array<Shuffle, 2>;
    static constexpr Order x_last{Shuffle({1, 2, 0, Shuffle::zero}), Shuffle({2, 0, 1, Shuffle::zero})};
    static constexpr Order y_last{x_last[1], x_last[0]};
    static constexpr Order z_last{Shuffle({0, 1, 2, Shuffle::zero}), Shuffle({0, 1, 2, Shuffle::zero})};
    /// By which of x > y, y > z and z > x hold.
    static constexpr std::array<Order, 8> orders{z_last, x_last, y_last, x_last,
                                                 z_last, z_last, y_last, z_last};

    const Order* order_;
    Floats slopes_;
};

template <class Coder>
[[gnu::always_inline]] inline void code_raw_point(Coder& coder, Floats& position) {
    auto bits = std::bit_cast<Words>(position);
    for (int axis = 0; axis < 3; ++axis) {
        bits[axis] = code_bits(coder, 32, bits[axis]);
    }
    position = std::bit_cast<Floats>(bits);
}

struct PointChoice {
    uint32_t guess = parallelogram;
    uint32_t level = 0;
    uint32_t original = none; ///< of the corner, if one is to be named
    bool is_mirrored = false;
};

/// An encoder has `choose_point(corner, surroundings, plane, guesses)`, which gives a PointChoice.
template <class Coder>
class PositionCoder {
public:
    PositionCoder(Coder& coder, Unit& unit) : coder_(coder), unit_(unit), notes_(unit.points.size()) {}

    void run() {
        Held<Coder> coder = coder_;
        uint32_t done = 0; // corners whose triangles have their originals
        for (uint32_t vertex = 0, count = unit_.vertex_count(); vertex < count; ++vertex) {
            const uint32_t corner = unit_.first_corners[vertex];
            for (; has_originals_ && done <= corner; done += 4) {
                inherit_original(unit_, done);
            }
            done = (corner | 3) + 1;
            if (unit_.siblings[vertex] == none) {
                code_point(coder, corner);
            }
        }
        put_back(coder_, coder);
    }

private:
    /// What coding a point tells about its neighbours.
    struct Note {
        uint16_t level = 0;
        uint16_t guess = 0;
        uint16_t across = 16; ///< the length of the misses in the plane, in quarters
        uint16_t up = 16;     ///< and out of it
    };

    Distribution& guesses_for(const Surroundings& around) {
        const uint32_t is_fine = (notes_[around.a_point].level | notes_[around.b_point].level) != 0 ? 1 : 0;
        const uint32_t last = notes_[std::max(around.a_point, around.b_point)].guess;
        const uint32_t situation = around.known < 3 ? point_guesses + around.known : last;
        return guesses_[4 * situation + 2 * around.has_original() + is_fine];
    }

    /// Codes the level and the original if there are any, and then the guess.
    [[gnu::always_inline]] PointChoice code_choice(Coder& coder, uint32_t corner, const Surroundings& around,
                                                   const Plane& plane) {
        Distribution& guesses = guesses_for(around);
        PointChoice given;
        if constexpr (Coder::is_encoder) {
            given = coder.choose_point(corner, around, plane, guesses);
        }
        const uint32_t after_level = given.original != none ? repeats : given.guess;
        PointChoice choice{coder.symbol(guesses, given.level > 0 ? finer : after_level)};
        if (choice.guess < point_guesses) [[likely]] {
            return choice;
        }
        if (choice.guess == finer) {
            choice.level = coder.symbol(
                levels_[std::max(notes_[around.a_point].level, notes_[around.b_point].level)], given.level);
            choice.guess = coder.symbol(after_levels_[2 * around.known + around.has_original()], after_level);
        }
        if (choice.guess == repeats) {
            const uint32_t back = code_unsigned(coder, distances_, corner / 4 - 1 - given.original / 4);
            const uint32_t turn = coder.symbol(turns_, given.original % 4 + (given.is_mirrored ? 3 : 0));
            require(back < corner / 4 && turn < 6, "a triangle repeats one that does not exist");
            set_original(unit_, corner, 4 * (corner / 4 - 1 - back) + turn % 3, turn >= 3);
            has_originals_ = true;
            choice.guess = coder.symbol(after_originals_[around.known], given.guess);
        }
        require(choice.guess < point_guesses, "a point has an unknown kind of prediction");
        return choice;
    }

    [[gnu::always_inline]] void code_point(Coder& coder, uint32_t corner) {
        const Surroundings around(unit_, corner);
        const Plane plane(around);
        const PointChoice choice = code_choice(coder, corner, around, plane);
        const uint32_t point = unit_.corner_points[corner];
        Floats& position = unit_.points[point];
        if (choice.level == off_grid) [[unlikely]] {
            code_raw_point(coder, position);
            notes_[point] = {off_grid};
            return;
        }

        const float scale = power_of_two(static_cast<int>(choice.level));
        const Words predicted = rounded(around.predict(choice.guess) * scale);
        const Words given = plane.to_own(rounded(position * scale) - predicted);
        const bool is_copy = choice.guess >= shifted && around.known > 0;
        LengthTable* tables = &lengths_[3 * (is_copy            ? 2 + choice.guess - shifted
                                             : around.known < 3 ? 1
                                                                : 0)];
        const auto index = [](uint32_t quarters) { return std::min((quarters + 2) / 4, long_length); };
        const uint32_t finer_by = 4 * choice.level;
        const uint32_t across =
            (notes_[around.a_point].across + notes_[around.b_point].across) / 2 + finer_by;
        const uint32_t up = (notes_[around.a_point].up + notes_[around.b_point].up) / 2 + finer_by;
        const Number first = code_signed(coder, tables[0][index(across)], given[0]);
        const Number second = code_signed(coder, tables[1][index(across / 2 + 2 * first.length)], given[1]);
        const uint32_t longer = 4 * std::max(first.length, second.length);
        Words miss{first.value, second.value};
        miss += rounded(plane.rise(to_floats(miss))) & (is_copy ? 0 : none);
        const Number last = code_signed(coder, tables[2][index((3 * up + longer) / 4)], given[2] - miss[2]);
        miss += Words{0, 0, last.value, 0};
        position = to_floats((predicted & Words{none, none, none, 0}) + plane.from_own(miss)) *
                   power_of_two(-static_cast<int>(choice.level));

        const auto blend = [&](uint32_t own, uint32_t others) {
            return static_cast<uint16_t>(std::max(around.known < 2 ? others : (own + others) / 2, finer_by) -
                                         finer_by);
        };
        notes_[point] = {static_cast<uint16_t>(choice.level), static_cast<uint16_t>(choice.guess),
                         blend(longer, across), blend(4 * last.length, up)};
        if (has_originals_ && choice.guess < shifted && around.known == 3) {
            std::fill_n(&unit_.originals[corner & ~3U], 4, none);
        }
    }

    Coder& coder_;
    Unit& unit_;
    Vector<Note> notes_;
    bool has_originals_ = false;

    Distribution distances_, turns_{6};
    Contexts<4 * (point_guesses + 3)> guesses_{Distribution({16, 4, 4, 2, 2, 2, 2, 8, 4, 4, 1, 1}, 2)};
    Contexts<8> after_levels_{};
    Contexts<4> after_originals_{};
    Contexts<off_grid + 1> levels_{first_lengths[1]};
    Vector<LengthTable> lengths_{4 * 3, first_lengths};
};

} // namespace sp::supercompress
