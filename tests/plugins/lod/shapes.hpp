// Meshes for the tests of levels of detail, and ways to look at their cuts.
#pragma once

#include "plugins/geometry/meshes.hpp"
#include "scenepress/scene/levels.hpp"

#include <map>

namespace scenepress::test {

using Cut = std::vector<uint32_t>;
using Corners = std::array<vec3, 3>;

/// Small groups give small meshes deep hierarchies.
inline std::string lod(int group_triangles, const std::string& more = "") {
    return node("lod", "root_triangles: 8, group_triangles: " + std::to_string(group_triangles) +
                           (more.empty() ? "" : ", " + more));
}

/// Triangles that share no vertex until they are welded.
struct Soup {
    std::vector<vec3> positions;
    std::vector<vec3> normals;
    std::vector<vec2> uvs;

    void add(const Corners& corners, const std::array<vec2, 3>& corner_uvs = {}) {
        positions.insert(positions.end(), corners.begin(), corners.end());
        normals.resize(positions.size(),
                       glm::normalize(glm::cross(corners[1] - corners[0], corners[2] - corners[0])));
        uvs.insert(uvs.end(), corner_uvs.begin(), corner_uvs.end());
    }

    Primitive primitive(bool is_flat_shaded) const {
        Indices indices(positions.size());
        std::iota(indices.begin(), indices.end(), 0);
        Primitive result = mesh(positions, indices);
        set_floats(result, "TEXCOORD_0", uvs);
        if (is_flat_shaded) {
            set_floats(result, "NORMAL", normals);
        }
        return run_nodes(node("weld"), result).primitive;
    }
};

/// A closed, bumpy ring of `side` by `side` quads.
struct Ring {
    uint32_t side = 24;
    float roughness = 0.02F;
    uint32_t island_side = 1000; ///< of its UV islands, in quads
    uint32_t seed = 1;
    vec3 center{0};
    uint32_t first_row = 0; ///< these two choose a share of it
    uint32_t end_row = side;

    void add_to(Soup& soup) const {
        Random random(seed);
        const auto bumps = random.many(size_t{side} * side, [&] { return random.point() * roughness; });
        const auto at = [&](uint32_t x, uint32_t y) {
            const vec2 angles =
                vec2(x % side, y % side) * (2 * std::numbers::pi_v<float> / static_cast<float>(side));
            const float radius = 1 + 0.4F * std::cos(angles.x);
            return center + bumps[y % side * side + x % side] +
                   vec3(radius * std::cos(angles.y), 0.4F * std::sin(angles.x), radius * std::sin(angles.y));
        };
        for (uint32_t y = first_row; y < end_row; ++y) {
            for (uint32_t x = 0; x < side; ++x) {
                // Each island lies within a unit square of its own.
                const auto uv = [&](uint32_t right, uint32_t up) {
                    return vec2(x / island_side, y / island_side) +
                           vec2(x % island_side + right, y % island_side + up) /
                               static_cast<float>(2 * island_side);
                };
                soup.add({at(x, y), at(x + 1, y), at(x + 1, y + 1)}, {uv(0, 0), uv(1, 0), uv(1, 1)});
                soup.add({at(x, y), at(x + 1, y + 1), at(x, y + 1)}, {uv(0, 0), uv(1, 1), uv(0, 1)});
            }
        }
    }

    Primitive primitive(bool is_flat_shaded = false) const {
        Soup soup;
        add_to(soup);
        return soup.primitive(is_flat_shaded);
    }
};

/// Loose quads in a cube, `width` times as wide as they are long.
inline Primitive bush(size_t leaves, float width) {
    Random random(7);
    Soup soup;
    for (size_t i = 0; i < leaves; ++i) {
        const vec3 stalk = random.point();
        const vec3 along = random.direction() * 0.1F;
        const vec3 across = glm::cross(along, random.direction()) * width;
        soup.add({stalk, stalk + along, stalk + along + across}, {vec2(0, 0), vec2(1, 0), vec2(1, 1)});
        soup.add({stalk, stalk + along + across, stalk + across}, {vec2(0, 0), vec2(1, 1), vec2(0, 1)});
    }
    return soup.primitive(false);
}

/// A primitive's parts, decoded once.
struct Levels {
    explicit Levels(const Primitive& primitive)
        : parts(hierarchy_of(primitive).begin(), hierarchy_of(primitive).end()),
          positions(floats<vec3>(primitive, "POSITION")) {
        const Indices all = indices_of(primitive);
        for (auto next = all.begin(); const sp_part& part : primitive.parts()) {
            const auto first = std::exchange(next, next + ptrdiff_t{3} * part.triangle_count);
            indices.emplace_back(first, next);
        }
    }

    std::vector<sp::hierarchy::Part> parts;
    std::vector<vec3> positions;
    std::vector<Indices> indices;

    Cut finest() const { return sp::hierarchy::cut_at(parts, 0); }
    Cut roots() const { return sp::hierarchy::cut_at(parts, INFINITY); }

    /// Opens each group that may be opened, with a chance of `percent`.
    Cut random_cut(Random& random, uint32_t percent) const {
        std::vector<bool> is_open(parts.size()); // by first child
        for (size_t i = 0; i < parts.size(); ++i) {
            is_open[i] = random.below(100) < percent;
        }
        for (size_t i = parts.size(); i-- > 0;) {
            if (!parts[i].is_finest() && !parts[i].is_root() &&
                !is_open[parts[parts[i].parent].first_child]) {
                is_open[parts[i].first_child] = false;
            }
        }
        return sp::hierarchy::cut(parts, [&](const auto& part) { return bool{is_open[part.first_child]}; });
    }

    std::vector<Corners> triangles(const Cut& cut) const {
        std::vector<Corners> all;
        for (const uint32_t part : cut) {
            for (size_t i = 0; i < indices[part].size(); i += 3) {
                const uint32_t* t = &indices[part][i];
                all.push_back({positions[t[0]], positions[t[1]], positions[t[2]]});
            }
        }
        return all;
    }
};

/// Counts how often each edge is run along, less how often it is run against.
class EdgeBalance {
public:
    EdgeBalance& add(const std::vector<Corners>& triangles) {
        for (const Corners& t : triangles) {
            for (size_t c = 0; c < 3; ++c) {
                const uint64_t from = hash(t[c]);
                const uint64_t to = hash(t[(c + 1) % 3]);
                balances_[std::minmax(from, to)] += from < to ? 1 : from > to ? -1 : 0;
            }
        }
        return *this;
    }

    size_t open_edges() const {
        return std::ranges::count_if(balances_, [](const auto& edge) { return edge.second != 0; });
    }

private:
    static uint64_t hash(const vec3& p) {
        const auto bits = [](float value) { return uint64_t{std::bit_cast<uint32_t>(value + 0.0F)}; };
        return (bits(p.x) << 32 | bits(p.y)) + bits(p.z) * 0x9e3779b97f4a7c15;
    }

    std::map<std::pair<uint64_t, uint64_t>, int> balances_;
};

inline double area_of(const std::vector<Corners>& triangles) {
    double area = 0;
    for (const auto& [a, b, c] : triangles) {
        area += glm::length(glm::cross(b - a, c - a)) / 2;
    }
    return area;
}

/// Each triangle's coordinates from its least corner on, sorted.
inline std::vector<std::array<float, 9>> sorted(const std::vector<Corners>& triangles) {
    std::vector<std::array<float, 9>> rows;
    for (const auto& [a, b, c] : triangles) {
        const auto row = [](const Corners& turned) { return std::bit_cast<std::array<float, 9>>(turned); };
        rows.push_back(std::min({row({a, b, c}), row({b, c, a}), row({c, a, b})}));
    }
    std::ranges::sort(rows);
    return rows;
}

inline std::vector<Corners> all_triangles(const Primitive& primitive) {
    const auto positions = floats<vec3>(primitive, "POSITION");
    const Indices indices = indices_of(primitive);
    std::vector<Corners> all;
    for (size_t i = 0; i < indices.size(); i += 3) {
        all.push_back({positions[indices[i]], positions[indices[i + 1]], positions[indices[i + 2]]});
    }
    return all;
}

} // namespace scenepress::test
