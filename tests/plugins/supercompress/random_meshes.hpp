// Meshes that reach the corners of the model.
#pragma once

#include "support/gltf_file.hpp"

#include <cmath>
#include <random>

namespace scenepress::test {

class RandomMeshes {
public:
    explicit RandomMeshes(uint32_t seed) : random_(seed) {}

    uint32_t below(uint32_t count) { return random_() % count; }
    /// From -1 to 1.
    float number() { return static_cast<float>(below(2000001)) / 1e6F - 1; }

    /// A rough patch with holes, and with some triangles turned over.
    Mesh surface(uint32_t cells) {
        Mesh mesh = patch(cells);
        for (float& coordinate : mesh["POSITION"]) {
            coordinate += number() * 0.2F / static_cast<float>(cells);
        }
        for (size_t i = 0; i + 3 < mesh.indices.size(); i += 3 * below(40)) {
            std::swap(mesh.indices[i], mesh.indices[i + 1]);
            mesh.indices.erase(mesh.indices.begin() + i, mesh.indices.begin() + i + 3 * below(2));
        }
        return mesh;
    }

    /// Any triangles over a few points, on which many vertices meet. Their sizes differ by up to `range`
    /// bits.
    Mesh tangle(uint32_t points, uint32_t range) {
        std::vector<float> places(3 * points);
        for (float& coordinate : places) {
            coordinate = std::ldexp(number(), static_cast<int>(below(range + 1)));
        }
        Mesh mesh = triangles({}, {});
        mesh.attributes["NORMAL"].components = 3;
        mesh.attributes["TEXCOORD_0"].components = 2;
        const uint32_t vertices = 3 + points * (1 + below(24));
        for (uint32_t v = 0; v < vertices; ++v) {
            const auto place = places.begin() + 3 * below(points);
            mesh["POSITION"].insert(mesh["POSITION"].end(), place, place + 3);
            const float x = number() * 0.7F;
            const float y = number() * 0.7F;
            mesh["NORMAL"].insert(mesh["NORMAL"].end(),
                                  {x, y, std::copysign(std::sqrt(1 - x * x - y * y), number())});
            mesh["TEXCOORD_0"].insert(mesh["TEXCOORD_0"].end(), {number(), number()});
        }
        for (uint32_t i = 0; i < 6 * vertices; ++i) {
            mesh.indices.push_back(below(vertices));
        }
        return mesh;
    }

    /// Copies side by side. With `turns`, each is turned about z, and every other is mirrored.
    Mesh copies(Mesh part, uint32_t count, bool turns) {
        Mesh mesh = part;
        for (uint32_t copy = 1; copy < count; ++copy) {
            const auto first = static_cast<uint32_t>(mesh.vertex_count());
            const float angle = turns ? 3 * number() : 0;
            const float side = turns && copy % 2 == 1 ? -1 : 1;
            const float shift = 3 * static_cast<float>(copy) + number() / 8;
            for (auto [name, attribute] : part.attributes) {
                for (size_t i = 0; attribute.components == 3 && i < attribute.values.size(); i += 3) {
                    const float x = attribute.values[i] * side;
                    const float y = attribute.values[i + 1];
                    attribute.values[i] =
                        x * std::cos(angle) - y * std::sin(angle) + (name == "POSITION" ? shift : 0);
                    attribute.values[i + 1] = x * std::sin(angle) + y * std::cos(angle);
                }
                mesh[name].insert(mesh[name].end(), attribute.values.begin(), attribute.values.end());
            }
            for (size_t i = 0; i < part.indices.size(); ++i) {
                mesh.indices.push_back(first + part.indices[side < 0 ? part.indices.size() - 1 - i : i]);
            }
        }
        return mesh;
    }

    /// One of the above, perhaps with more attributes.
    Mesh any() {
        const uint32_t kind = below(4);
        Mesh mesh = kind == 0   ? surface(1 + below(24))
                    : kind == 1 ? copies(surface(1 + below(6)), 2 + below(6), below(2) == 0)
                                : tangle(3 + below(20), kind == 2 ? 0 : below(40));
        if (below(3) == 0) {
            mesh.attributes["TEXCOORD_1"] = mesh.attributes["TEXCOORD_0"];
        }
        for (uint32_t i = below(3) * below(4); i > 0; --i) {
            Mesh::Attribute& noise = mesh.attributes["_NOISE" + std::to_string(i)];
            noise.components = 1 + below(4);
            while (noise.values.size() < noise.components * mesh.vertex_count()) {
                noise.values.push_back(
                    below(4) == 0 ? 0 : std::ldexp(number(), static_cast<int>(below(60)) - 30));
            }
        }
        return mesh;
    }

private:
    std::mt19937 random_;
};

} // namespace scenepress::test
