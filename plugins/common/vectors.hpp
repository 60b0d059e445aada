// Directions, in doubles so that no float overflows or vanishes when it is squared.
#pragma once

#include <glm/geometric.hpp>
#include <glm/vec3.hpp>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <optional>

namespace common {

inline constexpr double degrees_per_radian = 180 / std::numbers::pi;

/// Nothing for a vector that is zero or not finite.
inline std::optional<glm::dvec3> unit(const glm::dvec3& vector) {
    const double size = glm::length(vector);
    return size > 0 && std::isfinite(size) ? std::optional(vector * (1 / size)) : std::nullopt;
}

inline glm::dvec3 unit_or_zero(const glm::dvec3& vector) {
    return unit(vector).value_or(glm::dvec3(0));
}

/// In radians, to about 1e-7; 0 if either vector is zero. A polynomial stands for the arc cosine, so that
/// every processor gives the same bits.
inline double angle_between(const glm::dvec3& a, const glm::dvec3& b) {
    const double cosine = glm::dot(a, b) / std::sqrt(glm::dot(a, a) * glm::dot(b, b));
    if (!std::isfinite(cosine)) {
        return 0;
    }
    const double x = std::min(std::abs(cosine), 1.0);
    double series = 0;
    for (const double term : {-0.0012624911, 0.0066700901, -0.0170881256, 0.0308918810, -0.0501743046,
                              0.0889789874, -0.2145988016, 1.5707963050}) {
        series = series * x + term;
    }
    const double angle = std::sqrt(1 - x) * series;
    return cosine < 0 ? std::numbers::pi - angle : angle;
}

/// What is left of `vector` in the plane of a unit normal.
inline glm::dvec3 flatten(const glm::dvec3& vector, const glm::dvec3& normal) {
    return vector - normal * glm::dot(vector, normal);
}

inline glm::dvec3 any_perpendicular(const glm::dvec3& normal) {
    return glm::normalize(
        flatten(std::abs(normal.x) < 0.9 ? glm::dvec3(1, 0, 0) : glm::dvec3(0, 1, 0), normal));
}

/// Its length is twice the triangle's area.
inline glm::dvec3 face_normal(const glm::dvec3& a, const glm::dvec3& b, const glm::dvec3& c) {
    return glm::cross(b - a, c - a);
}

/// Allows for vectors that were stored in 8 bits.
inline constexpr float unit_tolerance = 0.02f;

inline bool is_unit(const glm::vec3& vector) {
    return std::abs(glm::dot(vector, vector) - 1) <= unit_tolerance;
}

} // namespace common
