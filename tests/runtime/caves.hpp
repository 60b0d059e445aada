// Closed surfaces with levels of detail. From inside one, every ray crosses it an odd number of times.
#pragma once

#include "gpu_test.hpp"
#include "props.hpp"

#include <random>

namespace scenepress::test {

/// A lumpy ball, from 0.7 to 1.3 in radius, of 12 `cells` squared triangles.
inline Mesh cave(int cells, uint32_t seed) {
    std::mt19937 random(seed);
    std::uniform_real_distribution<float> any(-1, 1);
    std::array<glm::vec3, 4> waves;
    for (size_t i = 0; i < waves.size(); ++i) {
        waves[i] = glm::vec3{any(random), any(random), any(random)} * float(4 << i);
    }
    Mesh mesh = triangles({}, {});
    mesh.attributes["NORMAL"] = {3};
    for (int face = 0; face < 6; ++face) {
        for (int i = 0; i < (cells + 1) * (cells + 1); ++i) {
            glm::ivec3 corner;
            corner[face % 3] = cells;
            corner[(face + (face < 3 ? 1 : 2)) % 3] = i % (cells + 1) * 2 - cells;
            corner[(face + (face < 3 ? 2 : 1)) % 3] = i / (cells + 1) * 2 - cells;
            const glm::vec3 outwards = glm::normalize(glm::vec3(face < 3 ? corner : -corner));
            float radius = 1;
            for (size_t wave = 0; wave < waves.size(); ++wave) {
                radius += std::sin(glm::dot(waves[wave], outwards)) * 0.15F / float(1 << wave);
            }
            const auto v = uint32_t(mesh.vertex_count());
            const glm::vec3 point = outwards * radius;
            mesh["POSITION"].insert(mesh["POSITION"].end(), {point.x, point.y, point.z});
            mesh["NORMAL"].insert(mesh["NORMAL"].end(), {outwards.x, outwards.y, outwards.z});
            if (const uint32_t above = v + cells + 1; i % (cells + 1) < cells && i / (cells + 1) < cells) {
                mesh.indices.insert(mesh.indices.end(), {v, v + 1, above, above, v + 1, above + 1});
            }
        }
    }
    return mesh;
}

/// Small groups, so that small meshes get deep hierarchies.
inline const std::string deep_levels =
    "{use: octahedral}, {use: weld}, {use: lod, with: {group_triangles: 96, root_triangles: 32}}";

class CaveTest : public GpuTest {
protected:
    /// So that a pixel's alpha counts its layers.
    static constexpr glm::vec4 nothing{0};

    /// Each layer of it covers a quarter of what is behind.
    Scene one_cave(int cells, uint32_t seed, const std::string& node = "") {
        GltfFile file;
        place(file, cave(cells, seed), R"({"doubleSided": true, "alphaMode": "BLEND",
            "pbrMetallicRoughness": {"baseColorFactor": [1, 1, 1, 0.25]}})",
              node);
        return read(file);
    }

    /// From somewhere near the middle of a cave.
    runtime::Frame look_around() {
        const auto any = [&] { return std::uniform_real_distribution(-1.0, 1.0)(random); };
        const runtime::Camera camera{.eye = glm::dvec3{any(), any(), any()} * 0.25,
                                     .forward = {any(), any(), any()},
                                     .field_of_view = 1.1};
        return {.view = camera.view(4.0 / 3),
                .background = nothing,
                .pixel_error = float(std::exp2(2 + 2 * any())),
                .count_triangles = true};
    }

    /// Pixels with an even number of layers: cracks, and places that two levels cover.
    static size_t count_faults(const Image& image) {
        size_t count = 0;
        for (size_t i = 3; i < image.pixels.size(); i += 4) {
            count += std::lround(std::log(1 - image.pixels[i] / 256.0) / std::log(0.75)) % 2 == 0 ? 1 : 0;
        }
        return count;
    }

    std::mt19937 random;
};

} // namespace scenepress::test
