// How far a vertex of the subject is from one of the reference, attribute by attribute.
#pragma once

#include "../common/rows.hpp"

#include <glm/vec3.hpp>

namespace verify {

/// For geometry that is entirely plain, and so states no bounds of its own.
struct Limits {
    int position_bits = 0;
    double normal = 0; ///< in degrees, like the tangent's
    double tangent = 0;
    double uv = 0;
    bool handedness = true;
    std::function<double(uint32_t set)> uv_scale;
};

struct VertexPair {
    uint32_t subject;
    uint32_t reference;
};

enum Side : uint8_t { subject, reference };

struct Channel {
    std::string name;
    const char* unit = "";
    double bound = 0;
    /// The largest distance among some pairs. Distances order as errors do, and are quicker to find.
    std::function<double(std::span<const VertexPair>)> distance;
    double max_distance = 0;
    std::function<double(double distance)> error = [](double value) { return value; };

    /// If set, a point for each vertex, such that vertices within the bound are within `reach` on each axis.
    /// A reference vertex whose point is NaN may be paired with any.
    std::function<glm::dvec3(Side, uint32_t vertex)> point;
    double reach = 0;
};

struct Channels {
    std::vector<Channel> all; ///< positions come first
    std::vector<std::string> missing;
    std::array<sp::View<glm::vec3>, 2> positions;
    std::array<common::Rows, 2> exact; ///< the attributes whose bytes must be equal
    double default_position_bound = 0;
};

/// Both primitives are decoded. `is_encoded` says whether the subject, `value`, states its own bounds.
Channels make_channels(const sp::PrimitiveView& value, const sp::PrimitiveView& original, bool is_encoded,
                       const Limits& limits);

} // namespace verify
