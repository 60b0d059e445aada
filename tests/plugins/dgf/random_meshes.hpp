// Inputs for the cluster encoders' tests.
#pragma once

#include "support/gltf_file.hpp"
#include "support/run.hpp"

#include <numeric>
#include <random>
#include <set>

namespace scenepress::test {

using Triangle = std::array<uint32_t, 3>;

inline Primitive primitive_of(const Mesh& mesh) {
    Primitive primitive(built_registry().types());
    for (const auto& [name, attribute] : mesh.attributes) {
        primitive.set(plain_stream(name, {SP_FLOAT, static_cast<uint32_t>(attribute.components), 0, 1},
                                   attribute.values.size() / attribute.components,
                                   Buffer::copy_of(attribute.values)));
    }
    primitive.set(
        plain_stream(SP_INDICES, {SP_UINT32, 1, 0, 1}, mesh.indices.size(), Buffer::copy_of(mesh.indices)));
    return primitive;
}

inline Primitive through(const std::string& nodes, const Primitive& primitive) {
    return *run_yaml("nodes: [" + nodes + "]", scene_of({primitive})).scene.primitives[0];
}

/// Each starts at its lowest index, which keeps its winding.
inline std::multiset<Triangle> triangle_set(std::span<const uint32_t> indices, std::span<const float> ids) {
    std::multiset<Triangle> result;
    for (size_t i = 0; i < indices.size(); i += 3) {
        Triangle t{};
        std::ranges::transform(indices.subspan(i, 3), t.begin(),
                               [&](uint32_t index) { return static_cast<uint32_t>(ids[index]); });
        if (t[0] != t[1] && t[1] != t[2] && t[2] != t[0]) {
            std::ranges::rotate(t, std::ranges::min_element(t));
            result.insert(t);
        }
    }
    return result;
}

/// Corners come from within `reach` places of each other, so a short reach gives repeated indices, repeated
/// triangles and edges with many faces.
inline Mesh random_mesh(std::mt19937& random, uint32_t vertices, uint32_t count, uint32_t reach) {
    std::uniform_real_distribution<float> unit(-1, 1);
    std::vector<float> positions(3 * size_t{vertices});
    std::ranges::generate(positions, [&] { return unit(random); });
    std::vector<uint32_t> indices{0, 1, 2};
    while (indices.size() < 3 * size_t{count}) {
        const uint32_t first = random() % vertices;
        indices.insert(indices.end(), {first, static_cast<uint32_t>((first + random() % reach) % vertices),
                                       static_cast<uint32_t>((first + random() % reach) % vertices)});
    }
    return triangles(std::move(positions), std::move(indices));
}

inline Mesh random_kind(std::mt19937& random) {
    const uint32_t size = 1 + random() % 400;
    switch (random() % 5) {
    case 0: {
        Mesh soup = random_mesh(random, 3 * size, size, 1);
        std::iota(soup.indices.begin(), soup.indices.end(), 0);
        return soup;
    }
    case 1:
        return random_mesh(random, 3 + size / 4, size, 5);
    case 2:
        return random_mesh(random, 3 + size, size, 3 + size);
    case 3: {
        Mesh flat = random_mesh(random, 3 + size, size, 8);
        for (size_t i = 9; i < flat["POSITION"].size(); ++i) {
            flat["POSITION"][i] = i % 3 == 0 ? std::round(flat["POSITION"][i] * 2) : 0;
        }
        return flat;
    }
    default:
        return patch(1 + size / 20);
    }
}

/// Values that are constant, sloped, wrapping around or noisy, in every plain format.
inline Primitive with_random_attributes(std::mt19937& random) {
    Mesh mesh = random_kind(random);
    Primitive primitive = primitive_of(mesh);
    constexpr std::pair<uint32_t, size_t> formats[] = {{SP_INT8, 1},   {SP_UINT8, 1},  {SP_INT16, 2},
                                                       {SP_UINT16, 2}, {SP_UINT32, 4}, {SP_FLOAT, 4}};
    for (const auto& [type, size] : formats) {
        const uint32_t components = 1 + random() % 4;
        const uint64_t noise = uint64_t{1} << random() % (8 * size + 1);
        const float slope = random() % 2 == 0 ? 0 : static_cast<float>(1U << random() % 24);
        const uint64_t base = random() % 2 == 0 ? random() : 0 - noise / 2;
        std::string bytes;
        for (size_t i = 0; i < mesh.vertex_count() * components; ++i) {
            const uint64_t value =
                base + random() % noise + std::lround(slope * mesh["POSITION"][i / components * 3 + i % 3]);
            bytes.append(reinterpret_cast<const char*>(&value), size);
        }
        primitive.set(plain_stream("_" + std::to_string(type), {type, components, 0, 1}, mesh.vertex_count(),
                                   Buffer::copy_of(bytes)));
    }
    return primitive;
}

} // namespace scenepress::test
