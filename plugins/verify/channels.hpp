// How far a vertex of the subject is from one of the reference, attribute by attribute.
#pragma once

#include "../common/rows.hpp"
#include "distortion.hpp"

#include <glm/vec3.hpp>

namespace verify {

inline constexpr int default_position_bits = 16;

/// The bounds that the user gave. They hold besides those that encoded geometry states, and in place of the
/// defaults for plain geometry.
struct Limits {
    std::optional<int> position_bits;
    std::optional<double> world_error;
    std::optional<double> surface; ///< as a share of the primitive's size
    std::optional<double> normal;  ///< in degrees, like the tangent's
    std::optional<double> tangent;
    std::optional<double> uv;
    bool handedness = true;
    bool levels = true; ///< whether to measure levels of detail
};

enum Side : uint8_t { subject, reference };

/// A primitive and its original, both decoded, and what they are judged by.
struct Case {
    std::array<sp::PrimitiveView, 2> sides;
    bool is_encoded; ///< whether the subject states its own bounds
    const Limits& limits;
    const Distortion& distortion;
    std::function<double(uint32_t set)> uv_scale;

    template <class T>
    std::array<sp::View<T>, 2> read(const std::string& name) const {
        return {sides[subject].read<T>(name), sides[reference].read<T>(name)};
    }
};

struct VertexPair {
    uint32_t subject;
    uint32_t reference;
};

/// Which bounds a pair of vertices must meet: those of the geometry in its own space, or all of them.
enum class Rigour : uint8_t { own, all };

struct Channel {
    std::string name;
    const char* unit = "";
    double bound = 0;
    /// The largest distance among some pairs. Distances order as errors do, and are quicker to find.
    std::function<double(std::span<const VertexPair>)> distance;
    double max_distance = 0;
    double own_distance = 0; ///< the same for `Rigour::own`
    std::function<double(double distance)> error = [](double value) { return value; };

    /// If set, a point for each vertex, such that vertices within the bound are within `reach` on each axis.
    /// A reference vertex whose point is NaN may be paired with any.
    std::function<glm::dvec3(Side, uint32_t vertex)> point;
    double reach = 0;
};

/// A channel's `distance`, from that between a vertex of the subject and one of the reference.
template <class Distance>
auto largest(Distance distance) {
    return [distance = std::move(distance)](std::span<const VertexPair> pairs) {
        double worst = 0;
        for (const VertexPair pair : pairs) {
            worst = std::max(worst, distance(pair.subject, pair.reference));
        }
        return worst;
    };
}

struct Measure {
    std::string attribute;
    const char* unit = "";
    double error = 0;
    double bound = 0;
    bool passed = true;
};

struct Channels {
    std::vector<Channel> all; ///< positions come first
    std::vector<std::string> missing;
    std::array<sp::View<glm::vec3>, 2> positions;
    std::array<common::Rows, 2> exact; ///< the attributes whose bytes must be equal
    glm::dvec3 sides{0};               ///< of the reference's box
    double grid_bound = 0;             ///< half the step of a grid of `position_bits`
    double step = 0;                   ///< of the grid that the subject's positions are likely on

    bool fit(std::span<const VertexPair> pairs, Rigour rigour) const;

    /// Takes the pairs of each range of `count` things from `pairs(begin, end)`, on many threads.
    std::vector<Measure> measure(size_t count,
                                 const std::function<sp::View<VertexPair>(size_t, size_t)>& pairs) const;
};

Channels make_channels(const Case& given);

} // namespace verify
