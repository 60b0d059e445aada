#include "mountains.hpp"

#include <glm/glm.hpp>

#include <algorithm>
#include <numbers>

namespace scale {
namespace {

using glm::vec2;
using glm::vec3;

constexpr int cells = 100;

float lattice(glm::ivec2 point) {
    uint32_t hash =
        static_cast<uint32_t>(point.x) * 0x9e3779b1U + static_cast<uint32_t>(point.y) * 0x85ebca6bU;
    hash = (hash ^ hash >> 15) * 0xc2b2ae35U;
    return static_cast<float>((hash ^ hash >> 13) & 0xffff) / 32768 - 1;
}

/// Smooth, and from -1 to 1.
float noise(vec2 point) {
    const glm::ivec2 cell(glm::floor(point));
    const vec2 share = glm::smoothstep(vec2(0), vec2(1), point - vec2(cell));
    const auto along = [&](int row) {
        return glm::mix(lattice(cell + glm::ivec2(0, row)), lattice(cell + glm::ivec2(1, row)), share.x);
    };
    return glm::mix(along(0), along(1), share.y);
}

/// A ridged multifractal: high ground is rough, and valleys are smooth. After Musgrave, in "Texturing and
/// Modeling", 1994.
float height_at(vec2 point) {
    point /= 9.0f;
    float height = 0;
    float weight = 1;
    float amplitude = 1.7f;
    for (int octave = 0; octave < 9; ++octave) {
        const float ridge = 1 - std::abs(noise(point));
        height += amplitude * weight * ridge * ridge;
        weight = std::clamp(1.7f * weight * ridge * ridge, 0.25f, 1.0f);
        amplitude *= 0.48f;
        point = vec2(1.6f * point.x - 1.2f * point.y, 1.2f * point.x + 1.6f * point.y) + 17.3f;
    }
    return height;
}

vec3 color_of(float height, float level) {
    const vec3 grass =
        glm::mix(vec3(0.02f, 0.08f, 0.02f), vec3(0.11f, 0.13f, 0.04f), std::min(height / 1.6f, 1.0f));
    const vec3 cover = glm::mix(grass, vec3(0.85f, 0.87f, 0.92f), glm::smoothstep(2.3f, 2.6f, height));
    return glm::mix(vec3(0.13f, 0.11f, 0.1f), cover, glm::smoothstep(0.7f, 0.86f, level));
}

} // namespace

Tile mountains(int x, int z) {
    // With a border, for the normals.
    constexpr int side = cells + 3;
    const auto place = [&](int column, int row) {
        return vec2(x * cells + column, z * cells + row) / float{cells};
    };
    std::vector<float> heights(size_t{side} * side);
    for (int i = 0; i < side * side; ++i) {
        heights[i] = height_at(place(i % side - 1, i / side - 1));
    }
    Tile tile{{{"POSITION", -1, 3}, {"NORMAL", -1, 3}, {"COLOR_0", -1, 3}}};
    for (int row = 0; row <= cells; ++row) {
        for (int column = 0; column <= cells; ++column) {
            const float* h = &heights[(row + 1) * side + column + 1];
            const vec2 p = place(column, row);
            const vec3 normal = glm::normalize(vec3(h[-1] - h[1], 2.0f / cells, h[-side] - h[side]));
            for (size_t i = 0; const vec3& value : {vec3(p.x, *h, p.y), normal, color_of(*h, normal.y)}) {
                std::vector<float>& values = tile.attributes[i++].values;
                values.insert(values.end(), {value.x, value.y, value.z});
            }
            const auto v = static_cast<uint32_t>(row * (cells + 1) + column);
            if (const uint32_t below = v + cells + 1; column < cells && row < cells) {
                tile.indices.insert(tile.indices.end(), {v, below, v + 1, v + 1, below, below + 1});
            }
        }
    }
    return tile;
}

std::vector<Keyframe> flight_over_mountains(float side) {
    constexpr int steps = 120;
    constexpr float seconds = 20;
    constexpr float altitude = 3.6f; // above the highest peak
    std::vector<Keyframe> keys;
    for (int i = 0; i <= steps; ++i) {
        const float angle = 2 * std::numbers::pi_v<float> * static_cast<float>(i) / steps;
        const vec2 place = side * (0.5f + 0.33f * vec2(std::cos(angle), -std::sin(angle)));
        // Along the circle, a little inwards, and down.
        const vec2 halves = vec2(angle + 0.5f, -0.36f) / 2.0f;
        const vec2 c = glm::cos(halves);
        const vec2 s = glm::sin(halves);
        keys.push_back({seconds * static_cast<float>(i) / steps,
                        {place.x, altitude, place.y},
                        {c.x * s.y, s.x * c.y, -s.x * s.y, c.x * c.y}});
    }
    return keys;
}

} // namespace scale
