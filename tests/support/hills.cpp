#include "support/hills.hpp"

#include "scenepress/gltf/gltf.hpp"
#include "support/run.hpp"

#include <cmath>

namespace scenepress::test {

Primitive hill(uint32_t side) {
    std::vector<float> positions;
    std::vector<float> normals;
    std::vector<float> uvs;
    std::vector<uint32_t> indices;
    for (uint32_t row = 0; row < side; ++row) {
        for (uint32_t column = 0; column < side; ++column) {
            const float x = static_cast<float>(column) / static_cast<float>(side);
            const float y = static_cast<float>(row) / static_cast<float>(side);
            const float slope = std::cos(5 * x);
            positions.insert(positions.end(), {x, y, std::sin(5 * x) / 5});
            normals.insert(normals.end(), {-slope / std::hypot(slope, 1.0F), 0, 1 / std::hypot(slope, 1.0F)});
            uvs.insert(uvs.end(), {x, y});
            if (const uint32_t v = row * side + column; row > 0 && column > 0) {
                indices.insert(indices.end(), {v, v - 1, v - side - 1, v, v - side - 1, v - side});
            }
        }
    }
    Primitive primitive(built_registry().types());
    const uint32_t count = side * side;
    primitive.set(plain_stream("POSITION", {SP_FLOAT, 3, 0, 1}, count, Buffer::copy_of(positions)));
    primitive.set(plain_stream("NORMAL", {SP_FLOAT, 3, 0, 1}, count, Buffer::copy_of(normals)));
    primitive.set(plain_stream("TEXCOORD_0", {SP_FLOAT, 2, 0, 1}, count, Buffer::copy_of(uvs)));
    primitive.set(plain_stream(SP_INDICES, {SP_UINT32, 1, 0, 1}, indices.size(), Buffer::copy_of(indices)));
    return primitive;
}

std::filesystem::path write_hills(const std::filesystem::path& path) {
    OutputFiles files;
    write_gltf(scene_of({hill(9), hill(40), hill(17)}), path, files);
    files.commit();
    return path;
}

} // namespace scenepress::test
