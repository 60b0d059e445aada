#include "mesh_file.hpp"

#include <array>
#include <format>
#include <fstream>

namespace scale {
namespace {

struct Mesh {
    std::vector<std::array<float, 3>> positions;
    std::vector<std::array<uint32_t, 3>> triangles;
};

Mesh join_tiles(const Recipe& recipe) {
    Mesh mesh;
    for (size_t number = 0; number < recipe.tiles; ++number) {
        const Tile tile = recipe.tile(number);
        const auto first = static_cast<uint32_t>(mesh.positions.size());
        for (auto i = tile.indices.begin(); i != tile.indices.end(); i += 3) {
            mesh.triangles.push_back({first + i[0], first + i[1], first + i[2]});
        }
        const std::vector<float>& values = tile.attributes[0].values;
        for (auto v = values.begin(); v != values.end(); v += 3) {
            mesh.positions.push_back({v[0], v[1], v[2]});
        }
    }
    return mesh;
}

template <class... Values>
void put(std::ostream& file, const Values&... values) {
    (file.write(reinterpret_cast<const char*>(&values), sizeof(values)), ...);
}

void write_obj(std::ostream& file, const Mesh& mesh) {
    for (const auto [x, y, z] : mesh.positions) {
        file << std::format("v {} {} {}\n", x, y, z);
    }
    for (const auto [a, b, c] : mesh.triangles) {
        file << std::format("f {} {} {}\n", a + 1, b + 1, c + 1);
    }
}

void write_ply(std::ostream& file, const Mesh& mesh) {
    file << "ply\nformat binary_little_endian 1.0\nelement vertex " << mesh.positions.size()
         << "\nproperty float x\nproperty float y\nproperty float z\nelement face " << mesh.triangles.size()
         << "\nproperty list uchar uint vertex_indices\nend_header\n";
    for (const auto& position : mesh.positions) {
        put(file, position);
    }
    for (const auto& triangle : mesh.triangles) {
        put(file, uint8_t{3}, triangle);
    }
}

void write_stl(std::ostream& file, const Mesh& mesh) {
    put(file, std::array<char, 80>{}, static_cast<uint32_t>(mesh.triangles.size()));
    for (const auto [a, b, c] : mesh.triangles) {
        put(file, std::array<float, 3>{}, mesh.positions[a], mesh.positions[b], mesh.positions[c],
            uint16_t{0});
    }
}

} // namespace

void write_mesh(const std::filesystem::path& path, const Recipe& recipe) {
    std::ofstream file(path, std::ios::binary);
    file.exceptions(std::ios::failbit | std::ios::badbit);
    const auto write = path.extension() == ".obj"   ? write_obj
                       : path.extension() == ".ply" ? write_ply
                                                    : write_stl;
    write(file, join_tiles(recipe));
}

} // namespace scale
