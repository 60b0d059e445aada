#include "channels.hpp"

#include "../common/box.hpp"
#include "../common/uv_sets.hpp"
#include "../common/vectors.hpp"

#include <glm/vec4.hpp>

namespace verify {
namespace {

using namespace common;
using Sides = std::array<sp::PrimitiveView, 2>;

constexpr double infinity = std::numeric_limits<double>::infinity();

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

template <class T>
std::array<sp::View<T>, 2> read_both(const Sides& sides, const std::string& name) {
    return {sides[subject].read<T>(name), sides[reference].read<T>(name)};
}

double difference(float a, float b) {
    const double size = std::abs(double{a} - b);
    if (size >= 0) {
        return size;
    }
    return a == b || (std::isnan(a) && std::isnan(b)) ? 0 : infinity;
}

/// The largest difference in any component. `scale` converts it to `unit`.
Channel numeric(const Sides& sides, const std::string& name, double bound, const char* unit,
                double scale = 1) {
    const auto values = read_both<float>(sides, name);
    const size_t width = sides[reference].layout(name).format.components;
    const auto distance = [=](size_t s, size_t r) {
        double worst = 0;
        for (size_t c = 0; c < width; ++c) {
            worst =
                std::max(worst, difference(values[subject][s * width + c], values[reference][r * width + c]));
        }
        return worst;
    };
    const auto point = [=](Side side, size_t vertex) {
        glm::dvec3 result(0);
        for (size_t c = 0; c < std::min<size_t>(width, 3); ++c) {
            result[c] = values[side][vertex * width + c];
        }
        return result;
    };
    return {name,  unit, bound * scale, largest(distance), bound, [=](double value) { return value * scale; },
            point, bound};
}

/// The squared sine of an angle up to 90 degrees, and on to 2 at 180. An original without a direction has
/// none to keep.
inline double turn(const glm::dvec3& value, const glm::dvec3& original) {
    const double original_size = glm::dot(original, original);
    if (!(original_size > 0 && original_size < infinity)) {
        return 0;
    }
    const double along = glm::dot(value, original);
    const double result = 1 - along * std::abs(along) / (glm::dot(value, value) * original_size);
    return std::isnan(result) ? 2 : result;
}

template <class Distance>
Channel angular(const std::string& name, double bound, Distance distance) {
    const double cosine = std::cos(std::min(bound, 180.0) / degrees_per_radian);
    const auto to_degrees = [](double value) {
        return std::acos(std::copysign(std::sqrt(std::abs(1 - value)), 1 - value)) * degrees_per_radian;
    };
    return {name, "degrees", bound, largest(std::move(distance)), 1 - cosine * std::abs(cosine), to_degrees};
}

Channel normals(const Sides& sides, double bound) {
    const auto values = read_both<glm::vec3>(sides, "NORMAL");
    Channel channel = angular(
        "NORMAL", bound, [=](size_t s, size_t r) { return turn(values[subject][s], values[reference][r]); });
    channel.point = [=](Side side, size_t vertex) {
        return glm::normalize(glm::dvec3(values[side][vertex]));
    };
    channel.reach = bound / degrees_per_radian + 1e-7;
    return channel;
}

/// Against the original made perpendicular to its normal, unless the tangent is unchanged.
Channel tangents(const Sides& sides, double bound) {
    const auto values = read_both<glm::vec4>(sides, "TANGENT");
    const auto planes =
        sides[reference].has("NORMAL") ? sides[reference].read<glm::vec3>("NORMAL") : sp::View<glm::vec3>();
    return angular("TANGENT", bound, [=](size_t s, size_t r) {
        const glm::dvec3 value(values[subject][s]);
        const glm::dvec3 original(values[reference][r]);
        if (value == original || planes.empty()) {
            return turn(value, original);
        }
        const glm::dvec3 normal(planes[r]);
        const glm::dvec3 flat = original - normal * (glm::dot(original, normal) / glm::dot(normal, normal));
        // Past these, rounding decides the direction.
        const double size = glm::dot(original, original);
        const bool has_direction = glm::dot(flat, flat) > 1e-6 * size && size > 1e-30 && size < 1e30;
        return has_direction ? turn(value, flat) : 0;
    });
}

Channel handedness(const Sides& sides) {
    const auto values = read_both<glm::vec4>(sides, "TANGENT");
    return {"handedness", "", 0, largest([=](size_t s, size_t r) {
                return (values[subject][s].w < 0) == (values[reference][r].w < 0) ? 0.0 : 1.0;
            })};
}

Channel bytes(const sp::Stream& value, const sp::Stream& original, size_t stride) {
    return {value.name, "", 0, largest([a = value.buffer, b = original.buffer, stride](size_t s, size_t r) {
                return std::memcmp(a.data() + s * stride, b.data() + r * stride, stride) == 0 ? 0.0 : 1.0;
            })};
}

/// Half the step of the dgf node's grid.
double grid_bound(std::span<const glm::vec3> positions, std::span<const uint32_t> indices, int bits) {
    const double edge =
        box_of(indices.size(), [&](size_t i) -> auto& { return positions[indices[i]]; }).longest_edge();
    return edge > 0 ? std::exp2(std::ceil(std::log2(edge / (std::exp2(bits - 1) - 1)))) / 2 : 0;
}

void add_attribute(Channels& channels, const Sides& sides, const sp::Stream& original, bool is_encoded,
                   const Limits& limits) {
    const std::string& name = original.name;
    const auto value = sides[subject].find(name);
    const sp_layout layout = sides[reference].layout(name);
    if (!value || sides[subject].layout(name).format.components != layout.format.components) {
        channels.missing.push_back(name);
        return;
    }
    const auto set = uv_set(name);
    const double scale = set ? limits.uv_scale(*set) : 1;
    const double fallback = name == "NORMAL"    ? limits.normal
                            : name == "TANGENT" ? limits.tangent
                            : set               ? limits.uv / scale
                                                : 0;
    const double bound = is_encoded ? value->bound : fallback;

    if (bound == 0 && std::ranges::equal(value->params.words, original.params.words)) {
        channels.all.push_back(bytes(*value, original, layout.stride));
        channels.exact[subject].add(value->buffer, layout.stride);
        channels.exact[reference].add(original.buffer, layout.stride);
    } else if (name == "NORMAL") {
        channels.all.push_back(normals(sides, bound));
    } else if (name == "TANGENT") {
        channels.all.push_back(tangents(sides, bound));
        if (limits.handedness) {
            channels.all.push_back(handedness(sides));
        }
    } else {
        channels.all.push_back(numeric(sides, name, bound, set ? "UV" : "", scale));
    }
}

} // namespace

Channels make_channels(const sp::PrimitiveView& value, const sp::PrimitiveView& original, bool is_encoded,
                       const Limits& limits) {
    const Sides sides{value, original};
    Channels channels;
    channels.positions = read_both<glm::vec3>(sides, "POSITION");
    channels.default_position_bound =
        grid_bound(channels.positions[reference], original.indices(), limits.position_bits);
    const double bound = is_encoded ? value.find("POSITION")->bound : channels.default_position_bound;
    channels.all.push_back(numeric(sides, "POSITION", bound, "units"));
    for (const sp::Stream& stream : original.streams()) {
        if (stream.is_attribute() && stream.name != "POSITION") {
            add_attribute(channels, sides, stream, is_encoded, limits);
        }
    }
    return channels;
}

} // namespace verify
