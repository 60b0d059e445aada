// Open edges are found without listing any edge. Each corner adds a hash of the next corner to its vertex and
// subtracts one of the previous corner, so the sum is zero where the triangles close up.
#include "islands.hpp"

#include "../common/positions.hpp"

namespace precision {

namespace {

using namespace common;

/// Disjoint sets whose root is their lowest member, whatever the order of joining.
template <bool is_shared>
class Sets {
public:
    explicit Sets(std::span<uint32_t> parents) : parents_(parents.data()) {}

    uint32_t root(uint32_t member) const {
        const uint32_t first_parent = load(parents_[member]);
        uint32_t found = first_parent;
        for (uint32_t above = load(parents_[found]); above != found; above = load(parents_[found])) {
            found = load(parents_[above]);
            store(parents_[std::exchange(member, above)], found);
        }
        return found;
    }

    void join(uint32_t a, uint32_t b, uint32_t c) const {
        a = root(a), b = root(b), c = root(c);
        const uint32_t lowest = std::min(std::min(a, b), c);
        if constexpr (is_shared) {
            for (const uint32_t other : {a, b, c}) {
                link(lowest, other);
            }
        } else {
            parents_[a] = parents_[b] = parents_[c] = lowest;
        }
    }

private:
    void link(uint32_t a, uint32_t b) const {
        for (; a != b; a = root(a), b = root(b)) {
            uint32_t higher = std::max(a, b);
            if (std::atomic_ref(parents_[higher])
                    .compare_exchange_weak(higher, std::min(a, b), std::memory_order_relaxed)) {
                return;
            }
        }
    }

    uint32_t* parents_;
};

/// The low half of a sum is about the edges. The high half cancels where each triangle has a twin that faces
/// the other way, which would otherwise hide its open edges.
bool is_open(uint64_t sum) {
    return static_cast<uint32_t>(sum) != 0 || sum == 0;
}

template <bool is_shared>
void walk_triangles(const Mesh& mesh, std::span<uint64_t> sums, std::span<uint32_t> parents) {
    const auto hashes = generate(mesh.positions.size(), [mesh](size_t v) {
        return static_cast<uint32_t>(hash_of(mesh.positions[v]) >> 32);
    });
    const size_t count = mesh.triangles.size();
    sp::parallel_for(count, is_shared ? grain : count, [&](size_t begin, size_t end) {
        const Sets<is_shared> sets(parents);
        const auto add = [all = sums.data()](uint32_t vertex, uint64_t value) {
            if constexpr (is_shared) {
                std::atomic_ref(all[vertex]).fetch_add(value, std::memory_order_relaxed);
            } else {
                all[vertex] += value;
            }
        };
        for (const glm::uvec3 t : mesh.triangles.subspan(begin, end - begin)) {
            const uint64_t a = hashes[t.x];
            const uint64_t b = hashes[t.y];
            const uint64_t c = hashes[t.z];
            const uint64_t winding = (a - b) * (b - c) * (c - a) << 32;
            add(t.x, winding + b - c);
            add(t.y, winding + c - a);
            add(t.z, winding + a - b);
            sets.join(t.x, t.y, t.z);
        }
    });
}

} // namespace

Islands find_islands(const Mesh& mesh) {
    const size_t count = mesh.positions.size();
    const auto number = [](size_t v) { return static_cast<uint32_t>(v); };
    const auto points = generate(count, number);
    const auto parents = generate(count, number);
    const auto sums = filled(count, uint64_t{0});
    const bool is_worth_sharing = mesh.triangles.size() > 16 * grain;
    (is_worth_sharing ? walk_triangles<true> : walk_triangles<false>)(mesh, sums, parents);

    const auto rim = select(count, [all = sums.data()](size_t v) { return is_open(all[v]); });
    const PositionRows rows{[mesh, rim = rim.data()](size_t i) -> auto& { return mesh.positions[rim[i]]; }};
    const auto first = RowIndex(rows, rim.size()).first();
    const Sets<false> sets(parents);
    for (size_t i = 0; i < rim.size(); ++i) {
        if (const uint32_t point = rim[first[i]]; first[i] != i) {
            points[rim[i]] = point;
            sums[point] += sums[rim[i]];
            sets.join(point, rim[i], rim[i]);
        }
    }
    // A parent's number is lower, so it has its root by now.
    for (uint32_t& parent : parents) {
        parent = parents[parent];
    }
    const auto open = generate(count, [sums = sums.data(), points = points.data()](size_t v) {
        return static_cast<uint8_t>(is_open(sums[points[v]]));
    });
    const auto is_sheet = filled(count, uint8_t{0});
    for (const uint32_t v : rim) {
        is_sheet[parents[v]] |= open[v];
    }
    return {points, parents, open, is_sheet};
}

} // namespace precision
