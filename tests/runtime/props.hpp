// Meshes, materials and textures to draw.
#pragma once

#include "scenepress/image/image.hpp"
#include "support/gltf_file.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

namespace scenepress::test {

/// Closed and of radius 1, with tangents.
inline Mesh ball(uint32_t cells) {
    Mesh mesh = patch(cells);
    mesh.attributes["TANGENT"] = {4};
    for (size_t i = 0; i < mesh.vertex_count(); ++i) {
        const float around = 2 * std::numbers::pi_v<float> * mesh["TEXCOORD_0"][2 * i];
        const float up = 3.1F * (mesh["TEXCOORD_0"][2 * i + 1] - 0.5F);
        const std::array point{std::sin(around) * std::cos(up), std::sin(up),
                               std::cos(around) * std::cos(up)};
        std::ranges::copy(point, &mesh["POSITION"][3 * i]);
        std::ranges::copy(point, &mesh["NORMAL"][3 * i]);
        mesh["TANGENT"].insert(mesh["TANGENT"].end(), {std::cos(around), 0, -std::sin(around), 1});
    }
    return mesh;
}

/// It faces +z.
inline Mesh square(float half_side, float z) {
    const float h = half_side;
    Mesh mesh = triangles({-h, -h, z, h, -h, z, h, h, z, -h, h, z}, {0, 1, 2, 0, 2, 3});
    mesh.attributes["TEXCOORD_0"] = {2, {0, 1, 1, 1, 1, 0, 0, 0}};
    return mesh;
}

inline void place(GltfFile& file, const Mesh& mesh, const std::string& material,
                  const std::string& node = "") {
    file.place(R"({"material": )" + std::to_string(file.add("/materials", material)) + "," +
                   file.primitive(mesh).substr(1),
               node);
}

inline void add_texture(GltfFile& file, const Image& image) {
    const size_t source = file.add("/images", R"({"mimeType": "image/png", "bufferView": )" +
                                                  std::to_string(file.view(encode_png(image))) + "}");
    file.add("/textures", R"({"source": )" + std::to_string(source) + "}");
}

inline Image one_texel(std::vector<uint8_t> rgba) {
    Image image(1, 1);
    image.pixels = std::move(rgba);
    return image;
}

inline std::string unlit(const std::string& pbr, const std::string& members = R"("alphaMode": "OPAQUE")") {
    return R"({"extensions": {"KHR_materials_unlit": {}}, "pbrMetallicRoughness": {)" + pbr + "}, " +
           members + "}";
}

} // namespace scenepress::test
