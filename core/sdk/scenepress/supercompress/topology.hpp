// Codes which vertex each corner of a unit has. The edges that still lack a triangle on one side are kept for
// each point, so a corner is usually new or a neighbour on that rim, as in Rossignac's Edgebreaker (1999).
// The order of the triangles is the clusters' own.
#pragma once

#include "entropy.hpp"
#include "rim.hpp"

namespace sp::supercompress {

/// A vertex can be named among this many of the latest at its point.
inline constexpr uint32_t sibling_reach = Distribution::symbols;

template <class Coder>
class TopologyCoder {
public:
    /// The decoder's unit must have room for its triangles, vertices and points.
    TopologyCoder(Coder& coder, Unit& unit)
        : coder_(coder), unit_(unit), points_(unit.points.size()), places_(unit.vertex_count(), none) {
        for (auto* array : {&unit.corner_points, &unit.twins}) {
            array->resize(unit.corners.size());
        }
        unit.local_corners.resize(unit.corners.size());
        unit.first_corners.resize(unit.vertex_count());
        unit.siblings.resize(unit.vertex_count());
        unit.members.resize(3 * unit.triangle_count());
    }

    void run() {
        uint32_t forms = 0;
        for (const Cluster& cluster : unit_.clusters) {
            forms |= cluster.form;
        }
        const uint32_t form_size =
            std::min(coder_.bits(4, (std::bit_width(forms) + 3) / 4), 8U); // in nibbles
        Cluster last;
        uint32_t triangle = 0;
        for (Cluster& cluster : unit_.clusters) {
            cluster.triangle_count =
                last.triangle_count +
                code_signed(coder_, sizes_, cluster.triangle_count - last.triangle_count).value;
            const uint32_t given = std::exchange(cluster.form, 0);
            for (uint32_t i = 0; i < form_size; ++i) {
                cluster.form |= coder_.symbol(forms_[i], given >> 4 * i & 15) << 4 * i;
            }
            require(cluster.triangle_count - 1 <
                        std::min(max_cluster_size, unit_.triangle_count() - triangle),
                    "a cluster has too many triangles, or none");
            first_member_ = member_count_;
            code_strip(triangle, triangle + cluster.triangle_count);
            cluster.vertex_count = member_count_ - first_member_;
            require(cluster.vertex_count <= max_cluster_size, "a cluster has too many vertices");
            triangle += cluster.triangle_count;
            last = cluster;
        }
        require(triangle == unit_.triangle_count() && vertex_count_ == unit_.vertex_count() &&
                    point_count_ == unit_.points.size(),
                "a unit has less than its header says");
        unit_.members.resize(member_count_);
    }

private:
    struct Point {
        Rim rim;
        uint32_t fullness = 0; ///< its triangles, up to 5
        uint32_t last_vertex = none;
    };

    /// Where a corner's point is found, if it is not new.
    enum Place : uint32_t { left, right, nearby, in_cluster, far };
    /// Which vertex at that point the corner has.
    enum Which : uint32_t { suggested, fresh, listed };
    static constexpr uint32_t new_point = 0;
    static constexpr uint32_t nearby_count = 4;

    struct Way {
        uint32_t symbol = new_point; ///< or 1 + 3 * place + which
        uint32_t number = 0;         ///< that the place needs
        uint32_t age = 0;            ///< of a listed vertex
    };

    void code_strip(uint32_t first, uint32_t end) {
        Held<Coder> coder = coder_;
        const uint32_t* twins = unit_.twins.data();
        uint32_t history = 0;        // of the controls
        uint32_t passed = 4 * first; // the edge that a backtrack would take
        for (uint32_t t = first; t < end; ++t) {
            const uint32_t corner = 4 * t;
            const auto is_open = [&](uint32_t edge) { return uint32_t{twins[edge] == none}; };
            const uint32_t control =
                t == first ? +restart
                           : coder.symbol(controls_[8 * (history & 15) + is_open(corner - 3) +
                                                    2 * is_open(corner - 2) + 4 * is_open(passed)],
                                          unit_.controls[t]);
            require(control < backtrack + ((history ^ history >> 1) & 1), "a strip is damaged");
            unit_.controls[t] = static_cast<uint8_t>(control);
            history = 4 * history + control;
            if (control == restart) {
                code_first_corners(coder, corner, t == first);
            } else {
                const uint32_t gate = control == backtrack ? passed : corner - 4 + control;
                passed = corner - 1 - control;
                inherit(corner, next(gate));
                inherit(corner + 1, gate);
            }
            code_last_corner(coder, corner, control);
            connect(corner);
        }
        put_back(coder_, coder);
    }

    void inherit(uint32_t corner, uint32_t from) {
        unit_.corners[corner] = unit_.corners[from];
        unit_.corner_points[corner] = unit_.corner_points[from];
        unit_.local_corners[corner] = unit_.local_corners[from];
    }

    [[gnu::always_inline]] void code_first_corners(Coder& coder, uint32_t corner, bool starts_cluster) {
        for (uint32_t k = 0; k < 2; ++k) {
            const uint32_t b = k == 0 ? none : unit_.corner_points[corner];
            Way way = choose(corner + k, none, b);
            way.symbol =
                coder.symbol(first_ways_[5 * k + (k == 0 && starts_cluster ? 4 : last_first_)], way.symbol);
            last_first_ = k == 1 ? last_first_ : way.symbol == new_point ? 0 : 1 + (way.symbol - 1) % 3;
            set_corner(corner + k, code_vertex(coder, corner + k, way, none, b));
        }
    }

    [[gnu::always_inline]] void code_last_corner(Coder& coder, uint32_t corner, uint32_t control) {
        const uint32_t* corners = unit_.corners.data();
        const uint32_t a = unit_.corner_points[corner];
        const uint32_t b = unit_.corner_points[corner + 1];
        const Rim::Open to_b = points_[b].rim.likely(Rim::in);
        const Rim::Open from_a = points_[a].rim.likely(Rim::out);
        const auto state = [&](const Point& point, Rim::Side side) {
            return point.rim.has_two(side) ? 4 : std::max(point.fullness, 2U) - 2;
        };
        uint32_t context = 0;
        if (to_b.edge != none && from_a.edge != none) [[likely]] {
            const uint32_t states = 5 * state(points_[a], Rim::out) + state(points_[b], Rim::in);
            context = 4 * (to_b.point == from_a.point ? 25
                           : control == restart       ? 26
                                                      : states) +
                      uint32_t{corners[next(to_b.edge)] != corners[corner + 1]} +
                      2 * uint32_t{corners[from_a.edge] != corners[corner]};
        } else {
            context = 4 * 27 + uint32_t{to_b.edge != none} + 2 * uint32_t{from_a.edge != none};
        }
        Way way = choose(corner + 2, a, b);
        way.symbol = coder.symbol(ways_[context], way.symbol);
        if (way.symbol == 1 + 3 * left || way.symbol == 1 + 3 * right) { // the same as below, but quicker
            require((way.symbol == 1 ? to_b : from_a).edge != none,
                    "a corner names a point that does not exist");
            set_corner(corner + 2, corners[way.symbol == 1 ? to_b.edge : next(from_a.edge)]);
        } else {
            set_corner(corner + 2, code_vertex(coder, corner + 2, way, a, b));
        }
    }

    /// The vertex at the far end of an open edge.
    uint32_t vertex_at(Rim::Open open, Rim::Side side) const {
        return open.edge == none ? none : unit_.corners[side == Rim::in ? open.edge : next(open.edge)];
    }

    uint32_t neighbour(uint32_t point, Rim::Side side) const {
        return point == none ? none : vertex_at(points_[point].rim.likely(side), side);
    }

    /// The other open edge on either side, and the second point along the rim.
    uint32_t nearby_vertex(uint32_t number, uint32_t a, uint32_t b) const {
        const Rim::Side side = number % 2 == 0 ? Rim::in : Rim::out;
        const uint32_t point = side == Rim::in ? b : a;
        if (point == none || number >= nearby_count) {
            return none;
        }
        const Rim& rim = points_[point].rim;
        return number < 2 ? vertex_at(rim.newer(side), side) : neighbour(rim.likely(side).point, side);
    }

    /// `a` and `b` are the points of the corners after and before it, where those are known.
    Way choose(uint32_t corner, uint32_t a, uint32_t b) const {
        if constexpr (!Coder::is_encoder) {
            return {};
        }
        const uint32_t vertex = unit_.corners[corner];
        const uint32_t point = unit_.point_of[vertex];
        if (point == point_count_) {
            return {};
        }
        uint32_t age = 0;
        for (uint32_t v = points_[point].last_vertex; v != vertex && v != none && age < sibling_reach;
             ++age) {
            v = unit_.siblings[v];
        }
        const auto by = [&](Place place, uint32_t number, uint32_t suggestion) {
            const Which which = suggestion == vertex ? suggested : vertex == vertex_count_ ? fresh : listed;
            return Way{1 + 3 * place + which, number, age};
        };
        const auto leads_there = [&](uint32_t v) {
            return v == vertex || (v != none && unit_.point_of[v] == point &&
                                   (age < sibling_reach || vertex == vertex_count_));
        };
        const uint32_t on_left = neighbour(b, Rim::in);
        const uint32_t on_right = neighbour(a, Rim::out);
        if (leads_there(on_left) && (on_right != vertex || on_left == vertex)) {
            return by(left, 0, on_left);
        }
        if (leads_there(on_right)) {
            return by(right, 0, on_right);
        }
        for (uint32_t i = 0; i < nearby_count; ++i) {
            if (const uint32_t v = nearby_vertex(i, a, b); leads_there(v)) {
                return by(nearby, i, v);
            }
        }
        const uint32_t member =
            vertex != vertex_count_ && is_member(vertex) ? vertex : points_[point].last_vertex;
        return is_member(member) ? by(in_cluster, member_count_ - 1 - places_[member], member)
                                 : by(far, point_count_ - 1 - point, member);
    }

    bool is_member(uint32_t vertex) const {
        return places_[vertex] - first_member_ < member_count_ - first_member_;
    }

    /// Codes what else a way needs, and makes the vertex if it is new.
    [[gnu::always_inline]] uint32_t code_vertex(Coder& coder, uint32_t corner, const Way& way, uint32_t a,
                                                uint32_t b) {
        uint32_t point = point_count_;
        if (way.symbol == new_point) {
            require(point_count_++ < points_.size(), "a unit has more points than its header says");
        } else {
            const uint32_t suggestion = code_suggestion(coder, way, a, b);
            require(suggestion != none, "a corner names a point that does not exist");
            point = unit_.point_of[suggestion];
            if (const uint32_t which = (way.symbol - 1) % 3; which != fresh) {
                return which == suggested ? suggestion : listed_vertex(point, coder.symbol(ages_, way.age));
            }
        }
        require(vertex_count_ < places_.size(), "a unit has more vertices than its header says");
        const uint32_t vertex = vertex_count_++;
        unit_.point_of[vertex] = point;
        unit_.first_corners[vertex] = corner;
        unit_.siblings[vertex] = std::exchange(points_[point].last_vertex, vertex);
        return vertex;
    }

    [[gnu::always_inline]] uint32_t code_suggestion(Coder& coder, const Way& way, uint32_t a, uint32_t b) {
        const uint32_t place = (way.symbol - 1) / 3;
        if (place <= right) {
            return place == left ? neighbour(b, Rim::in) : neighbour(a, Rim::out);
        }
        if (place == nearby) {
            return nearby_vertex(coder.symbol(nearby_, way.number), a, b);
        }
        const uint32_t back = code_unsigned(coder, distances_[2 * (place == far) + (a == none)], way.number);
        if (place == far) {
            return back < point_count_ ? points_[point_count_ - 1 - back].last_vertex : none;
        }
        return back < member_count_ - first_member_ ? unit_.members[member_count_ - 1 - back] : none;
    }

    uint32_t listed_vertex(uint32_t point, uint32_t age) const {
        uint32_t vertex = points_[point].last_vertex;
        for (; age > 0; --age) {
            vertex = unit_.siblings[vertex];
            require(vertex != none, "a corner names a vertex that does not exist");
        }
        return vertex;
    }

    [[gnu::always_inline]] void set_corner(uint32_t corner, uint32_t vertex) {
        const uint32_t count = member_count_;
        const uint32_t first = first_member_;
        const uint32_t local =
            std::min(places_[vertex] - first, count - first); // the next, unless it has one
        member_count_ = std::max(count, first + local + 1);
        places_[vertex] = first + local;
        unit_.members[first + local] = vertex;
        unit_.corners[corner] = vertex;
        unit_.corner_points[corner] = unit_.point_of[vertex];
        unit_.local_corners[corner] = static_cast<uint8_t>(local);
    }

    /// Finds the twins of a new triangle's edges, and leaves the others open.
    [[gnu::always_inline]] void connect(uint32_t corner) {
        const std::array points{unit_.corner_points[corner], unit_.corner_points[corner + 1],
                                unit_.corner_points[corner + 2]};
        uint32_t* twins = unit_.twins.data();
#pragma GCC unroll 3
        for (uint32_t k = 0; k < 3; ++k) {
            Point& point = points_[points[k]];
            const uint32_t before = (k + 2) % 3;
            const uint32_t twin =
                point.rim.add({points[before], corner + before}, {points[(k + 1) % 3], corner + k});
            point.fullness += point.fullness < 5 ? 1 : 0;
            twins[corner + k] = twin;
            twins[std::min(twin, corner + 3)] = corner + k; // a triangle has no fourth edge
        }
    }

    Coder& coder_;
    Unit& unit_;
    Vector<Point> points_;
    Vector<uint32_t> places_; ///< where each vertex last stood among the members
    uint32_t point_count_ = 0;
    uint32_t vertex_count_ = 0;
    uint32_t member_count_ = 0;
    uint32_t first_member_ = 0; ///< of the present cluster
    uint32_t last_first_ = 0;

    Distribution sizes_, ages_{first_lengths[0]}, nearby_{nearby_count};
    Contexts<16 * 8> controls_{Distribution(4)};
    Contexts<2 * 5> first_ways_{};
    Contexts<8> forms_{};
    Contexts<4 * 28> ways_{Distribution({64, 32, 8, 2, 32, 8, 2, 4, 2, 1, 8, 4, 1, 8, 2, 1}, 2)};
    Contexts<4> distances_{};
};

} // namespace sp::supercompress
