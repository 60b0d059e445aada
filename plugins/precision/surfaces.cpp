#include "surfaces.hpp"

#include "detail.hpp"

namespace precision {

namespace {

void find_open_leaves(Shape& shape) {
    const auto is_open = [](const Point& point) { return (point.tag & 1) != 0; };
    shape.is_leaf_open.resize(std::ranges::any_of(shape.points, is_open) ? shape.leaf_starts.size() - 1 : 0);
    common::for_each_index(shape.is_leaf_open.size(), [&](size_t leaf) {
        shape.is_leaf_open[leaf] = std::ranges::any_of(shape.leaf(leaf), [&](const glm::uvec3& t) {
            return is_open(shape.points[t.x]) || is_open(shape.points[t.y]) || is_open(shape.points[t.z]);
        });
    });
}

void examine(Shape& shape, const Mesh& mesh, Surfaces::Wanted wanted, std::span<const Box> neighbors) {
    const Islands islands = find_islands(mesh);
    const auto exponents = common::filled(mesh.positions.size(), shape.exponent);
    if (wanted.detail && !shape.is_fixed) {
        keep_detail(mesh, shape.box, islands, exponents);
        const auto is_finer = [grid = shape.exponent, all = exponents.data(), points = islands.points.data()](
                                  size_t v) { return all[v] < grid && points[v] == v; };
        for (const uint32_t v : common::select(exponents.size(), is_finer)) {
            shape.details.push_back({mesh.positions[v], exponents[v]});
        }
    }
    if (wanted.contacts) {
        add_triangles(shape, mesh, islands, exponents, neighbors);
    }
    if (wanted.sought == Sought::seams) {
        find_open_leaves(shape);
    }
}

} // namespace

Surfaces::Surfaces(const sp::SceneView& scene, const Survey& found, std::span<const sp_placement> placements,
                   Wanted wanted)
    : neighborhood(found.outlines, std::span(found.bodies).first(wanted.contacts ? found.bodies.size() : 0),
                   placements),
      shapes(found.outlines.size()) {
    for_each_shape(found, [&](size_t i) {
        Shape& shape = shapes[i] = {found.outlines[i]};
        shape.is_fixed |= neighborhood.is_piled(i);
        if (shape.is_fixed ? !neighborhood.neighbors(i).empty() : wanted.contacts || wanted.detail) {
            examine(shape, MeshData(scene.primitive(found.primitives[i])).mesh(), wanted,
                    neighborhood.neighbors(i));
        }
    });
}

} // namespace precision
