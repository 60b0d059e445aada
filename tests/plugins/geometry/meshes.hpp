// Meshes for the geometry nodes' tests, and ways to run nodes on them.
#pragma once

#include "scenepress/scene/decode.hpp"
#include "support/run.hpp"

#include <glm/geometric.hpp>
#include <glm/vec2.hpp>
#include <glm/vec3.hpp>
#include <glm/vec4.hpp>
#include <gmock/gmock.h>

#include <cmath>
#include <numeric>
#include <random>

namespace scenepress::test {

using glm::vec2;
using glm::vec3;
using glm::vec4;
using Indices = std::vector<uint32_t>;

template <class T>
void set_floats(Primitive& primitive, const std::string& name, const std::vector<T>& values) {
    primitive.set(plain_stream(name, {SP_FLOAT, sizeof(T) / sizeof(float), 0, 1}, values.size(),
                               Buffer::copy_of(values)));
}

inline void set_indices(Primitive& primitive, const Indices& indices) {
    primitive.set(plain_stream(SP_INDICES, {SP_UINT32, 1, 0, 1}, indices.size(), Buffer::copy_of(indices)));
}

template <class T>
std::vector<T> floats(const Primitive& primitive, const std::string& name) {
    const Buffer buffer = read_floats(primitive, name).buffer;
    return {buffer.as<T>().begin(), buffer.as<T>().end()};
}

inline Indices indices_of(const Primitive& primitive) {
    const Buffer buffer = read_indices(primitive);
    return {buffer.as<uint32_t>().begin(), buffer.as<uint32_t>().end()};
}

inline Primitive mesh(const std::vector<vec3>& positions, const Indices& indices) {
    Primitive primitive(built_registry().types());
    set_floats(primitive, "POSITION", positions);
    set_indices(primitive, indices);
    return primitive;
}

/// For nodes that look at one attribute only.
template <class T>
Primitive carrier(const std::string& name, const std::vector<T>& values) {
    Primitive primitive = mesh(std::vector(values.size(), vec3(0)), {0, 0, 0});
    set_floats(primitive, name, values);
    return primitive;
}

/// A square of `size` by `size` cells, with UVs from 0 to 1, that faces +z and ripples by `height`.
inline Primitive sheet(uint32_t size, float height = 0) {
    std::vector<vec3> positions;
    std::vector<vec2> uvs;
    Indices indices;
    for (uint32_t y = 0, v = 0; y <= size; ++y) {
        for (uint32_t x = 0; x <= size; ++x, ++v) {
            const vec2 p = vec2(x, y) / static_cast<float>(size);
            positions.emplace_back(p, height * std::sin(p.x * 9) * std::sin(p.y * 7));
            uvs.emplace_back(p.x, 1 - p.y);
            if (x < size && y < size) {
                indices.insert(indices.end(), {v, v + 1, v + size + 2, v, v + size + 2, v + size + 1});
            }
        }
    }
    Primitive primitive = mesh(positions, indices);
    set_floats(primitive, "TEXCOORD_0", uvs);
    return primitive;
}

class Random {
public:
    explicit Random(uint32_t seed) : engine_(seed) {}

    uint32_t below(size_t limit) { return engine_() % limit; }
    float signed_unit() { return static_cast<float>(engine_() >> 8) * 0x1p-23f - 1; }
    vec3 point() { return {signed_unit(), signed_unit(), signed_unit()}; }
    vec3 direction() { return glm::normalize(point()); }

    template <class Make>
    auto many(size_t count, const Make& make) {
        std::vector<decltype(make())> values(count);
        std::ranges::generate(values, make);
        return values;
    }

private:
    std::mt19937 engine_;
};

inline double degrees_between(const glm::dvec3& a, const glm::dvec3& b) {
    return std::atan2(glm::length(glm::cross(a, b)), glm::dot(a, b)) * 180 / std::numbers::pi;
}

struct Ran {
    Primitive primitive;
    Report report;

    /// The count of the notes that contain `text`.
    uint64_t noted(std::string_view text) const {
        uint64_t total = 0;
        for (const NodeReport& node : report.nodes) {
            for (const auto& [note, count] : node.notes) {
                total += note.find(text) == std::string::npos ? 0 : count;
            }
        }
        return total;
    }
};

/// `nodes` is the inside of a YAML list.
inline Ran run_nodes(const std::string& nodes, const Primitive& primitive) {
    const RunResult result = run_yaml("nodes: [" + nodes + "]", scene_of({primitive}));
    validate(*result.scene.primitives.at(0));
    return {*result.scene.primitives[0], result.report};
}

inline std::string node(const std::string& name, const std::string& with = "") {
    return "{use: " + name + ", with: {" + with + "}}, ";
}

} // namespace scenepress::test
