// scenepress.hierarchy/1: levels of detail, as a stream with one element for each part. It needs no host.
// The scheme is that of Karis, Stubbe and Wihlidal, "Nanite: A Deep Dive" (SIGGRAPH 2021).
//
// A **group** is a run of parts that were simplified together, with their rim locked. The triangles that came
// of it are divided among one or more later parts, the group's **parents**, which all have the group as their
// **children**. So the parents together cover what the group covers, and have the same rim. Each part is in
// one group, or else is a **root**. The parents of one group are in different groups, so this is no tree.
//
// A **cut** is a set of parts that covers the surface once. It follows from which groups are **open**:
//
//     A part is in the cut if it is a root or its own group is open, and it has no open group as children.
//
// The cut is watertight if a group is open only when each of its parents is a root or in an open group. To
// open each group whose error is over a limit keeps that rule, and so does `is_too_coarse`, since errors and
// spheres grow towards the roots. A program that holds only some groups in memory keeps it by opening no
// other, and by holding a group only while it holds all of the group's parents. Roots are always held.
//
// The vertices on a seam with another primitive are in every cut, so each primitive and each instance is cut
// by itself.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#define SP_HIERARCHY "hierarchy"                   // the name of the stream, whose domain is SP_PER_PART
#define SP_HIERARCHY_TYPE "scenepress.hierarchy/1" // it has no parameters, and decodes to each part's error

namespace sp::hierarchy {

inline constexpr uint32_t no_part = UINT32_MAX;
inline constexpr uint32_t max_level = 255;

struct Sphere {
    std::array<float, 3> center{};
    float radius = 0;
};

/// One element of the stream. Lengths are in the mesh's units, and hold for the positions before an encoder
/// rounded them: add the stream's `bound` on each axis where that matters.
///
/// Children come before their parents, and the roots are the last parts. A part may have no triangles.
struct Part {
    /// Holds the part's own triangles.
    Sphere bounds;
    /// Where `error` may show. It holds `bounds`, and the `reach` of each child.
    Sphere reach;
    /// How far the part may look from the finest level. It is 0 without children, and else more than that of
    /// any child. All parents of a group have the same `reach`, `error`, `level` and children.
    float error = 0;
    /// The first of the parents of the part's group, or `no_part` for a root. A walk from the roots meets
    /// each group once if it goes down only from this parent. It may cull there by `reach`, and not by
    /// `bounds`.
    uint32_t parent = no_part;
    uint32_t first_child = 0; ///< 0 without children
    uint16_t child_count = 0; ///< in GLSL, the low half of a word
    uint16_t level = 0;       ///< 0 without children, and else one more than the highest of theirs

    bool is_root() const { return parent == no_part; }
    bool is_finest() const { return child_count == 0; }
};

static_assert(sizeof(Part) == 48);

/// Whether a part's error looks larger than `max_angle`, in radians, from `eye`, in the mesh's space. If so,
/// its children are to be opened. `near` is the least distance at which anything is seen.
///
/// Under a transform, move the centre into the world, and multiply the radius and the error by its largest
/// stretch. The `lod` node leaves a margin of a thousandth between levels for the rounding of all this.
inline bool is_too_coarse(const Part& part, const std::array<float, 3>& eye, float near, float max_angle) {
    const auto& [center, radius] = part.reach;
    const float distance = std::hypot(center[0] - eye[0], center[1] - eye[1], center[2] - eye[2]) - radius;
    return part.error > max_angle * std::max(distance, near);
}

/// The numbers of the parts in a cut, in order. `is_open(parent)` tells whether a part's children are open,
/// and must keep the rule above. `parts` must have passed `find_fault`.
template <class IsOpen>
std::vector<uint32_t> cut(std::span<const Part> parts, const IsOpen& is_open) {
    std::vector<uint32_t> chosen;
    for (uint32_t i = 0; i < parts.size(); ++i) {
        const Part& part = parts[i];
        if ((part.is_root() || is_open(parts[part.parent])) && (part.is_finest() || !is_open(part))) {
            chosen.push_back(i);
        }
    }
    return chosen;
}

/// The coarsest cut whose error is at most `max_error`. At 0 it is the finest level, and at infinity the
/// roots.
inline std::vector<uint32_t> cut_at(std::span<const Part> parts, float max_error) {
    return cut(parts, [max_error](const Part& part) { return part.error > max_error; });
}

/// The coarsest cut with no part above `level`.
inline std::vector<uint32_t> cut_at_level(std::span<const Part> parts, uint32_t level) {
    return cut(parts, [level](const Part& part) { return part.level > level; });
}

/// With the finest; 0 without parts.
inline uint32_t level_count(std::span<const Part> parts) {
    return parts.empty() ? 0 : std::ranges::max(parts, {}, &Part::level).level + 1U;
}

/// The largest error in a cut.
inline float error_of(std::span<const Part> parts, std::span<const uint32_t> chosen) {
    float error = 0;
    for (const uint32_t part : chosen) {
        error = std::max(error, parts[part].error);
    }
    return error;
}

namespace detail {

inline bool is_sound(const Sphere& sphere) {
    return std::ranges::all_of(sphere.center, [](float value) { return std::isfinite(value); }) &&
           std::isfinite(sphere.radius) && sphere.radius >= 0;
}

inline bool holds(const Sphere& outer, const Sphere& inner) {
    const auto apart = [&](int axis) { return double{outer.center[axis]} - inner.center[axis]; };
    return std::hypot(apart(0), apart(1), apart(2)) + inner.radius <= outer.radius;
}

inline const char* fault_of_children(std::span<const Part> parts, uint32_t index) {
    const Part& part = parts[index];
    if (uint64_t{part.first_child} + part.child_count > index) {
        return "its children do not come before it";
    }
    if (const uint32_t first = parts[part.first_child].parent; first != index) {
        const Part& other = parts[std::min(first, index)];
        const bool is_same = other.first_child == part.first_child && other.child_count == part.child_count &&
                             other.error == part.error && other.level == part.level &&
                             other.reach.center == part.reach.center &&
                             other.reach.radius == part.reach.radius;
        return first < index && is_same ? nullptr : "it differs from the first parent of its children";
    }
    uint32_t level = 0;
    for (const Part& child : parts.subspan(part.first_child, part.child_count)) {
        if (child.parent != index) {
            return "its children have different parents";
        }
        if (child.error >= part.error || !holds(part.reach, child.reach)) {
            return "its error or its reach does not exceed those of its children";
        }
        level = std::max(level, child.level + 1U);
    }
    return part.level == level && level <= max_level ? nullptr : "its level does not follow its children's";
}

inline const char* fault_of(std::span<const Part> parts, uint32_t index) {
    const Part& part = parts[index];
    if (!is_sound(part.bounds) || !is_sound(part.reach) || !std::isfinite(part.error)) {
        return "it has a number that is not finite, or a negative radius";
    }
    if (!holds(part.reach, part.bounds)) {
        return "its reach does not hold its bounds";
    }
    if (!part.is_root()) {
        if (part.parent >= parts.size() || index < parts[part.parent].first_child ||
            index - parts[part.parent].first_child >= parts[part.parent].child_count) {
            return "it is no child of its parent";
        }
        if (index > 0 && parts[index - 1].is_root()) {
            return "it comes after a root";
        }
    }
    if (part.is_finest()) {
        const bool is_clear = part.error == 0 && part.level == 0 && part.first_child == 0;
        return is_clear ? nullptr : "it has an error, a level or a first child, but no children";
    }
    return fault_of_children(parts, index);
}

} // namespace detail

/// What breaks the contracts of `Part`, as text that names the part; empty if nothing does. It is safe on
/// untrusted bytes, and takes linear time. It cannot tell whether the triangles agree with the numbers.
inline std::string find_fault(std::span<const Part> parts) {
    for (uint32_t i = 0; i < parts.size(); ++i) {
        if (const char* fault = detail::fault_of(parts, i)) {
            return "part " + std::to_string(i) + ": " + fault;
        }
    }
    return {};
}

} // namespace sp::hierarchy
