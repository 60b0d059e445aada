#include "unit_builder.hpp"

#include <scenepress/supercompress/positions.hpp>
#include <scenepress/supercompress/topology.hpp>

#include <cassert>

namespace sp::supercompress {
namespace {

constexpr int lowest_exponent = -126;
constexpr int highest_exponent = 126;

/// The exponent of the coarsest grid that a point lies on.
int coarsest_grid(Floats point) {
    int coarsest = highest_exponent;
    for (int axis = 0; axis < 3; ++axis) {
        const uint32_t bits = std::bit_cast<Words>(point)[axis];
        const int exponent = static_cast<int>(bits >> 23 & 255) - 150 + std::countr_zero(bits | 1U << 23);
        coarsest = bits == 0 ? coarsest : std::min(coarsest, exponent);
    }
    return std::max(coarsest, lowest_exponent);
}

/// The grid on which the points take the fewest bits, with those for the levels of the finer ones.
int best_grid(std::span<const int> grids) {
    std::array<double, highest_exponent - lowest_exponent + 1> counts{};
    for (const int grid : grids) {
        ++counts[grid - lowest_exponent];
    }
    const auto all = static_cast<double>(grids.size());
    const auto bits_for = [&](double count, size_t grid) {
        return count * (std::log2(all / count) - 3.0 * static_cast<double>(grid));
    };
    std::pair best(HUGE_VAL, 0);
    double finer_bits = 0;
    double rest = all;
    for (size_t grid = 0; grid < counts.size(); ++grid) {
        if (counts[grid] > 0) {
            best =
                std::min(best, {finer_bits + bits_for(rest, grid), static_cast<int>(grid) + lowest_exponent});
            finer_bits += bits_for(counts[grid], grid);
            rest -= counts[grid];
        }
    }
    return best.second;
}

bool follows_its_controls(const sp_cluster& cluster, std::span<const uint8_t> controls) {
    uint32_t used = 0;
    for (uint32_t t = 0; t < controls.size(); ++t) {
        const uint8_t* corners = cluster.triangles[t];
        for (uint32_t k = 0; k < 3; ++k) {
            if (corners[k] > used) {
                return false;
            }
            used += corners[k] == used ? 1 : 0;
        }
        if (controls[t] == restart) {
            continue;
        }
        const uint32_t back = controls[t] == backtrack ? 2 : 1;
        const uint32_t edge = back == 1 ? controls[t] : t > 0 ? 3 - controls[t - 1] : 0;
        if (t < back || edge - 1 > 1 || corners[0] != cluster.triangles[t - back][(edge + 1) % 3] ||
            corners[1] != cluster.triangles[t - back][edge]) {
            return false;
        }
    }
    return used == cluster.header.vertex_count;
}

} // namespace

UnitBuilder::UnitBuilder(size_t attribute_count, size_t vertex_limit)
    : table_(std::bit_ceil(2 * vertex_limit), none) {
    unit.values.resize(attribute_count);
    unit.points.reserve(vertex_limit);
    for (auto& values : unit.values) {
        values.reserve(vertex_limit);
    }
}

uint32_t UnitBuilder::find_point(const float* position) {
    const Floats point{position[0], position[1], position[2]};
    const auto bits = std::bit_cast<Words>(point);
    uint64_t hash = 0;
    for (int axis = 0; axis < 3; ++axis) {
        hash = (std::rotl(hash, 23) ^ bits[axis]) * 0x9e3779b97f4a7c15;
    }
    for (size_t slot = hash >> 40;; ++slot) {
        uint32_t& entry = table_[slot & (table_.size() - 1)];
        if (entry == none) {
            assert(2 * unit.points.size() < table_.size());
            entry = static_cast<uint32_t>(unit.points.size());
            unit.points.push_back(point);
            last_vertices_.push_back(none);
        }
        if (is_zero(std::bit_cast<Words>(unit.points[entry]) ^ bits)) {
            return entry;
        }
    }
}

uint32_t UnitBuilder::find_vertex(uint32_t point, std::span<const Rows> values, uint32_t row) {
    const auto value = [&](size_t i) { return std::bit_cast<Words>(values[i].fields[row]); };
    const auto cluster = static_cast<uint32_t>(unit.clusters.size());
    uint32_t vertex = last_vertices_[point];
    for (uint32_t age = 0; vertex != none && age < sibling_reach; ++age, vertex = siblings_[vertex]) {
        size_t equal = 0;
        while (equal < values.size() && is_zero(unit.values[equal][vertex] ^ value(equal))) {
            ++equal;
        }
        if (equal == values.size() && std::exchange(last_clusters_[vertex], cluster) != cluster) {
            return vertex;
        }
    }
    for (size_t i = 0; i < values.size(); ++i) {
        unit.values[i].push_back(value(i));
    }
    siblings_.push_back(std::exchange(last_vertices_[point], unit.vertex_count()));
    last_clusters_.push_back(cluster);
    unit.point_of.push_back(point);
    return last_vertices_[point];
}

bool UnitBuilder::add(const sp_cluster& cluster, std::span<const uint8_t> controls, uint32_t form,
                      std::span<const Rows> values) {
    const auto [vertex_count, triangle_count, locator] = cluster.header;
    assert(controls.size() == triangle_count && values.size() == unit.values.size());
    if (triangle_count == 0 || !follows_its_controls(cluster, controls)) {
        return false;
    }
    uint32_t vertices[max_cluster_size];
    for (uint32_t v = 0; v < vertex_count; ++v) {
        vertices[v] = find_vertex(find_point(cluster.positions[v]), values, v);
    }
    size_t corner = unit.corners.size();
    unit.corners.resize(corner + 4 * triangle_count);
    for (uint32_t t = 0; t < triangle_count; ++t, corner += 4) {
        for (uint32_t k = 0; k < 3; ++k) {
            unit.corners[corner + k] = vertices[cluster.triangles[t][k]];
        }
    }
    unit.controls.insert(unit.controls.end(), controls.begin(), controls.end());
    unit.clusters.push_back({triangle_count, vertex_count, form});
    return true;
}

bool UnitBuilder::finish() {
    std::vector<int> grids(unit.points.size());
    std::ranges::transform(unit.points, grids.begin(), coarsest_grid);
    unit.exponent = best_grid(grids);
    levels.resize(grids.size());
    for (size_t p = 0; p < grids.size(); ++p) {
        const Floats point = unit.points[p];
        const Floats steps = unit.points[p] = point * power_of_two(-unit.exponent);
        const auto same = [](Floats a, Floats b) {
            return is_zero(std::bit_cast<Words>(a) ^ std::bit_cast<Words>(b));
        };
        if (!same(steps * power_of_two(unit.exponent), point)) {
            return false;
        }
        const int level = std::clamp<int>(unit.exponent - grids[p], 0, off_grid);
        const bool is_on_grid =
            same(to_floats(rounded(steps * power_of_two(level))) * power_of_two(-level), steps);
        levels[p] = static_cast<uint8_t>(is_on_grid ? level : off_grid);
    }
    return true;
}

} // namespace sp::supercompress
