#include "plan.hpp"

#include "../common/positions.hpp"
#include "refiner.hpp"
#include "surfaces.hpp"

namespace precision {

namespace {

using namespace common;

/// Those that are encoded already, or that the node leaves out, keep their positions.
void find_fixed_shapes(const sp::Call& call, const sp::SceneView& scene, Survey& found) {
    for (size_t i = 0; i < found.outlines.size(); ++i) {
        Outline& outline = found.outlines[i];
        const sp::PrimitiveView primitive = scene.primitive(found.primitives[i]);
        const bool is_encoded = !primitive.has("POSITION");
        outline.is_fixed =
            is_encoded || !call.selected(scene, found.primitives[i]) || outline.exponent == lossless_exponent;
        if (is_encoded) {
            outline.exponent = exponent_for_step(2 * primitive.find(SP_CLUSTERS)->bound);
        }
    }
}

} // namespace

sp::Array<Exponent> Grids::exponents(std::span<const glm::vec3> positions) const {
    const size_t count = finer.size();
    if (count == 0) {
        return sp::Array<Exponent>(0);
    }
    const PositionRows rows{
        [&, count](size_t i) -> auto& { return i < count ? finer[i].position : positions[i - count]; }};
    const RowIndex index(rows, count);
    std::vector<Exponent> finest(count, exponent);
    for (size_t i = 0; i < count; ++i) {
        finest[index.first()[i]] = std::min(finest[index.first()[i]], finer[i].exponent);
    }
    const auto result = filled(positions.size(), exponent);
    index.look_up(count, positions.size(),
                  [&](size_t row, size_t first) { result[row - count] = finest[first]; });
    return result;
}

Plan::Plan(const sp::Call& call, const sp::SceneView& scene, const sp::PlanOptions& options) {
    const sp::View<sp_placement> placements = call.placements(scene);
    Survey found = survey(scene, placements, [&](size_t i) {
        return call.selected(scene, i) && scene.primitive(i).has("POSITION");
    });
    choose_exponents(placements, options, found);
    find_fixed_shapes(call, scene, found);
    Surfaces surfaces(scene, found, placements, {options.detail, options.seams || options.layers});
    std::vector<Shape>& shapes = surfaces.shapes;

    Refiner refiner(shapes);
    find_meetings(shapes, surfaces.neighborhood, Sought::all, [&](std::span<Meeting> meetings) {
        for (Meeting& meeting : meetings.first(options.seams && options.layers ? 0 : meetings.size())) {
            std::erase_if(meeting.contacts, [&](const Contact& contact) {
                return !(contact.kind == Contact::Kind::layer ? options.layers : options.seams);
            });
        }
        refiner.add(meetings);
    });

    grids_.resize(shapes.size() + 1); // the last for primitives without triangles
    for_each_shape(found, [&](size_t i) {
        Shape& shape = shapes[i];
        grids_[i] = {shape.box, shape.is_fixed ? lossless_exponent : shape.exponent, shape.stretch,
                     std::move(shape.details)};
        const std::span exponents = refiner.exponents(i);
        for (size_t point = 0; point < exponents.size() && !shape.is_fixed; ++point) {
            if (exponents[point] < shape.exponents[point]) {
                grids_[i].finer.push_back({shape.points[point].position, exponents[point]});
            }
        }
    });
    grid_numbers_ = std::move(found.shape_numbers);
    std::ranges::replace(grid_numbers_, no_shape, static_cast<uint32_t>(found.outlines.size()));
}

} // namespace precision
