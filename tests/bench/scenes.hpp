// Scenes as the benchmarks take them.
#pragma once

#include "bench.hpp"
#include "measure.hpp"
#include "scenepress/scene/scene.hpp"

namespace scenepress::bench {

/// Prints one row for each scene, and their means. The scenes have positions, normals, tangents and UVs, all
/// as floats, and no other attributes. An empty row is left out.
void tabulate(const std::string& title, const Options& options,
              const std::function<Table::Row(const Scene&)>& row);

/// `nodes` is the inside of a YAML list.
Scene through(const std::string& nodes, const Scene& scene, std::vector<std::string> settings = {});

/// Writes a GLB file that has one plain material for each of the scene's, and no textures.
void write_without_textures(const Scene& scene, const std::filesystem::path& path);

/// Every byte that the GPU needs. A buffer that primitives share counts for each of them.
double bytes_per_triangle(const Scene& scene);

/// Of DGF blocks alone.
double block_bytes_per_triangle(const Scene& scene);

/// Positions and 32-bit indices.
struct Triangles {
    Buffer positions;
    Buffer indices;

    size_t vertex_count() const { return positions.size() / 12; }
};

/// One for each primitive.
std::vector<Triangles> triangles_of(const Scene& scene);

} // namespace scenepress::bench
