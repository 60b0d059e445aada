#include "seams.hpp"

#include "surfaces.hpp"

namespace precision {
namespace {

using Marks = std::vector<uint8_t>;

/// Marks the points on both sides of a contact, if either is on an open edge.
void mark(std::span<const Shape> shapes, const Arrangement& arrangement, const Contact& contact,
          std::span<Marks> marks) {
    const auto shape_of = [&](size_t part) { return arrangement.shapes[contact.side ^ part]; };
    const auto is_open = [&](size_t part) {
        const auto& points = shapes[shape_of(part)].points;
        return (points[contact.points[part].x].tag & points[contact.points[part].y].tag & 1) != 0;
    };
    if (contact.kind <= Contact::Kind::face &&
        (is_open(0) || (contact.kind < Contact::Kind::face && is_open(1)))) {
        for (size_t part = 0; part < 2; ++part) {
            for (int i = 0; i < 3; ++i) {
                marks[shape_of(part)][contact.points[part][i]] = 1;
            }
        }
    }
}

/// A point that touches alone, as a leaf's stalk does, is no seam.
sp::Buffer ends_of_marked_edges(const Shape& shape, const Marks& marks) {
    Marks is_end(marks.size());
    for (const glm::uvec3& t : shape.triangles) {
        if (marks[t.x] + marks[t.y] + marks[t.z] >= 2) {
            for (int c = 0; c < 3; ++c) {
                is_end[t[c]] = marks[t[c]];
            }
        }
    }
    const auto ends = common::select(is_end.size(), [&](size_t point) { return is_end[point]; });
    return common::generate(ends.size(), [&](size_t i) { return shape.points[ends[i]].position; }).buffer();
}

} // namespace

std::vector<sp::Buffer> seam_points(const sp::Call& call, const sp::SceneView& scene) {
    const sp::View<sp_placement> placements = call.placements(scene);
    Survey found = survey(scene, placements, [](size_t) { return 0; });
    choose_exponents(placements, {}, found);
    const Surfaces surfaces(scene, found, placements, {.detail = false, .sought = Sought::seams});
    const std::vector<Shape>& shapes = surfaces.shapes;
    std::vector<Marks> marks(shapes.size());
    std::ranges::transform(shapes, marks.begin(),
                           [](const Shape& shape) { return Marks(shape.points.size()); });
    find_meetings(shapes, surfaces.neighborhood, Sought::seams, [&](std::span<Meeting> meetings) {
        for (const Meeting& meeting : meetings) {
            for (const Contact& contact : meeting.contacts) {
                mark(shapes, meeting.arrangement, contact, marks);
            }
        }
    });
    std::vector<sp::Buffer> by_shape(shapes.size());
    for_each_shape(found, [&](size_t i) { by_shape[i] = ends_of_marked_edges(shapes[i], marks[i]); });
    std::vector<sp::Buffer> by_primitive(found.shape_numbers.size(), sp::Array<glm::vec3>(0).buffer());
    for (size_t i = 0; i < by_primitive.size(); ++i) {
        if (found.shape_numbers[i] != no_shape) {
            by_primitive[i] = by_shape[found.shape_numbers[i]];
        }
    }
    return by_primitive;
}

} // namespace precision
