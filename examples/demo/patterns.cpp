#include "patterns.hpp"

#include <glm/glm.hpp>

#include <numbers>

namespace demo {
namespace {

using glm::vec2;
using glm::vec3;

constexpr uint32_t side = 512;
constexpr float tau = 2 * std::numbers::pi_v<float>;

struct Sample {
    vec3 colour;  ///< sRGB
    float height; ///< in widths of the texture
};

void put(scenepress::Image& image, uint32_t x, uint32_t y, vec3 colour) {
    const glm::vec4 bytes = glm::vec4(colour, 1) * 255.0f + 0.5f;
    for (int i = 0; i < 4; ++i) {
        image.pixels[4 * (y * side + x) + i] = static_cast<uint8_t>(bytes[i]);
    }
}

Maps paint(Sample (*pattern)(vec2)) {
    Maps maps{{side, side}, {side, side}};
    for (uint32_t y = 0; y < side; ++y) {
        for (uint32_t x = 0; x < side; ++x) {
            const auto at = [&](float dx, float dy) {
                return pattern((vec2(x, y) + 0.5f + vec2(dx, dy)) / float{side});
            };
            // Green points up the image, where y runs down.
            const vec2 fall(at(-0.5f, 0).height - at(0.5f, 0).height,
                            at(0, 0.5f).height - at(0, -0.5f).height);
            put(maps.colour, x, y, at(0, 0).colour);
            put(maps.normals, x, y, 0.5f + 0.5f * glm::normalize(vec3(fall * float{side}, 1)));
        }
    }
    return maps;
}

/// 1 where `distance` is negative, falling to 0 over `blur`.
float within(float distance, float blur) {
    return 1 - glm::smoothstep(-blur, blur, distance);
}

/// Negative inside the eight-pointed star whose points reach 0.5.
float star(vec2 p) {
    const float half_side = std::numbers::sqrt2_v<float> / 4;
    p = glm::abs(p);
    return std::min(std::max(p.x, p.y), (p.x + p.y) * 2 * half_side) - half_side;
}

Sample tile_at(vec2 uv) {
    const vec2 p = glm::fract(2.0f * uv) - 0.5f;
    const bool odd = (glm::fract(uv.x) < 0.5f) != (glm::fract(uv.y) < 0.5f);
    const vec3 glaze = odd ? vec3(0.13f, 0.47f, 0.52f) : vec3(0.12f, 0.3f, 0.5f);
    vec3 colour = glm::mix(vec3(0.76f, 0.43f, 0.3f), glaze, within(star(p), 0.004f));
    colour = glm::mix(colour, vec3(0.93f, 0.8f, 0.5f), within(star(3.0f * p), 0.012f));
    const float to_joint = std::min(std::abs(star(p)), std::abs(star(3.0f * p)) / 3);
    return {glm::mix(colour, vec3(0.85f, 0.82f, 0.74f), within(to_joint - 0.008f, 0.004f)),
            0.005f * glm::smoothstep(0.004f, 0.035f, to_joint)};
}

Sample spiral_at(vec2 uv) {
    const vec2 p = vec2(glm::fract(3 * uv.x) - 0.5f, 3 * (uv.y - 0.53f));
    const float radius = glm::length(p);
    const float to_arm = std::abs(glm::fract(radius * 6 + std::atan2(p.y, p.x) / tau) - 0.5f) / 6;
    const float to_spiral = std::max(to_arm - 0.04f, radius - 0.46f);
    const float to_stripes = std::min(std::abs(std::abs(p.y) - 0.58f) - 0.035f, 1.05f - std::abs(p.y));
    const float distance = std::min(to_spiral, to_stripes);
    return {glm::mix(vec3(0.95f, 0.94f, 0.9f), vec3(0.1f, 0.22f, 0.6f), within(distance, 0.006f)),
            0.005f * within(distance, 0.025f)};
}

} // namespace

Maps tiles() {
    return paint(tile_at);
}

Maps spirals() {
    return paint(spiral_at);
}

} // namespace demo
