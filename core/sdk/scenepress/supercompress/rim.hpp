// The edges at a point that still lack a triangle on their other side.
#pragma once

#include "unit.hpp"

namespace sp::supercompress {

/// It keeps the latest two that lead in and the latest two that lead out.
class Rim {
public:
    /// The lanes of each side's newer edge. The older follows it.
    enum Side : uint32_t { in = 0, out = 2 };

    struct Open {
        uint32_t point; ///< at its far end
        uint32_t edge;
    };

    bool has_two(Side side) const { return edges_[side + 1] != 0; }
    /// These give `none` twice if there is no such edge.
    Open newer(Side side) const { return {~points_[side], ~edges_[side]}; }
    /// With two, the newer is usually of the fan that is growing, which must meet the other first.
    Open likely(Side side) const { return newer(static_cast<Side>(side + has_two(side))); }

    /// Adds a triangle's two edges at this point. Each closes an edge that runs the other way, or else stays
    /// open. Returns the edge that `leaving` closes, or `none`.
    [[gnu::always_inline]] uint32_t add(Open arriving, Open leaving) {
        const Words far = ~Words{leaving.point, leaving.point, arriving.point, arriving.point};
        const Change& change = changes[equal_lanes(points_, far)];
        const uint32_t twin = ~change.twin(edges_)[0];
        points_ = change.kept(points_) | change.added(far);
        edges_ = change.kept(edges_) |
                 change.added(~Words{leaving.edge, leaving.edge, arriving.edge, arriving.edge});
        return twin;
    }

private:
    struct Change {
        Shuffle kept, added, twin;
    };

    /// For each set of lanes that are matched.
    static constexpr std::array<Change, 16> changes = [] {
        constexpr int zero = Shuffle::zero;
        std::array<Change, 16> all;
        for (uint32_t matched = 0; matched < all.size(); ++matched) {
            std::array<int, 4> kept{};
            std::array<int, 4> added{zero, zero, zero, zero};
            for (const int side : {0, 2}) {
                const uint32_t own = matched >> side & 3;
                const int newer = own % 2 == 1 ? side + 1 : side;
                const int older = own != 0 ? zero : side + 1;
                const bool grows = (matched >> (2 - side) & 3) == 0;
                kept[side] = grows ? zero : newer;
                kept[side + 1] = grows ? newer : older;
                added[side] = grows ? 2 - side : zero;
            }
            const int twin = matched % 2 == 1 ? 0 : matched % 4 == 2 ? 1 : zero;
            all[matched] = {Shuffle(kept), Shuffle(added), Shuffle({twin, zero, zero, zero})};
        }
        return all;
    }();

    // With their bits flipped, so that 0 is `none`.
    Words points_{};
    Words edges_{};
};

} // namespace sp::supercompress
