#include "scenes.hpp"
#include "support/files.hpp"
#include "support/gltf_file.hpp"

namespace scenepress::bench {
namespace {

Scene compressed(const Scene& scene, int bits, const std::string& effort = "normal") {
    return through("{use: default.yaml}", scene,
                   {"default/dgf.bits=" + std::to_string(bits), "default/dgf.effort=" + effort});
}

} // namespace

void sizes(const Options& options) {
    tabulate("Bytes per triangle", options, [](const Scene& scene) -> Table::Row {
        const Scene fine = compressed(scene, 16);
        const Scene coarse = compressed(scene, 12);
        const Scene dense = compressed(scene, 16, "max");
        return {{"triangles", triangle_count(scene)},
                {"float", bytes_per_triangle(scene)},
                {"16 bits", bytes_per_triangle(fine)},
                {"12 bits", bytes_per_triangle(coarse)},
                {"16, max", bytes_per_triangle(dense)},
                {"blocks 16", block_bytes_per_triangle(fine)},
                {"blocks 12", block_bytes_per_triangle(coarse)},
                {"blocks 16, max", block_bytes_per_triangle(dense)}};
    });
}

void curve(const Options& options) {
    tabulate("Bytes per triangle, by position bits", options, [&](const Scene& scene) {
        Table::Row row;
        for (const int bits : {10, 12, 14, 16, 18}) {
            row.emplace_back(std::to_string(bits), bytes_per_triangle(compressed(scene, bits)));
            const Scene compact = through("{use: compact.yaml, id: inner}", scene,
                                          {"inner/compact.bits=" + std::to_string(bits)});
            row.emplace_back("compact", bytes_per_triangle(compact));
        }
        if (!options.gltfpack.empty()) {
            // Its vertices take the same room at any precision, and are padded as they will be on the GPU.
            const test::TempDir folder;
            write_without_textures(scene, folder / "float.glb");
            spawn({options.gltfpack, "-i", folder / "float.glb", "-o", folder / "packed.glb", "-kv", "-kn",
                   "-km", "-vp", "16", "-vt", "14", "-vn", "10"},
                  folder / "log");
            const auto bytes = test::json_of(folder / "packed.glb").at_pointer("/buffers/0/byteLength");
            row.emplace_back("gltfpack",
                             bytes.to_number<double>() / static_cast<double>(triangle_count(scene)));
        }
        return row;
    });
}

} // namespace scenepress::bench
