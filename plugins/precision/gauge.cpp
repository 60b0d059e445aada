#include "gauge.hpp"

#include "../common/rows.hpp"
#include "../common/vectors.hpp"
#include "surfaces.hpp"

namespace precision {
namespace {

using Kind = Contact::Kind;
using Corners = std::array<glm::dvec3, 3>;

/// Of the point of a vertex, an edge or a face that is nearest to `spot`, or nearly so.
glm::dvec3 weights_at(const glm::dvec3& spot, const Corners& corners) {
    const auto [a, b, c] = corners;
    if (const glm::dvec3 normal = common::face_normal(a, b, c); normal != glm::dvec3(0)) {
        const auto share = [&](const glm::dvec3& p, const glm::dvec3& q) {
            return dot(common::face_normal(spot, p, q), normal);
        };
        const glm::dvec3 weights = glm::max(glm::dvec3(share(b, c), share(c, a), share(a, b)), 0.0);
        return weights / (weights.x + weights.y + weights.z);
    }
    const double along = a == b ? 0 : std::clamp(dot(spot - a, b - a) / dot(b - a, b - a), 0.0, 1.0);
    return {1 - along, along, 0};
}

struct Finding {
    double error = 0;
    double bound = 0;
    IndexPair shapes{};
};

/// The largest error within its bound, and the largest past it.
struct Worst {
    std::optional<Finding> largest;
    std::optional<Finding> failed;

    void add(const Finding& finding) {
        std::optional<Finding>& kept = finding.error > finding.bound ? failed : largest;
        if (!kept || finding.error > kept->error) {
            kept = finding;
        }
    }
};

/// An sp_outcome whose positions are known.
struct Outcome {
    sp::View<glm::vec3> moved;
    double step = 0;
    double allowed_step = 0;
    uint64_t hash =
        0; ///< equal for primitives that ended up alike, and 0 for those of which that is not known
};

class Gauge {
public:
    Gauge(std::span<const Shape> shapes, std::vector<const Outcome*> results)
        : shapes_(shapes), results_(std::move(results)) {}

    void add(const Arrangement& arrangement, const Contact& contact) {
        std::array<Corners, 2> before;
        std::array<Corners, 2> after;
        double step = 0;
        double allowed = 0;
        for (size_t part = 0; part < 2; ++part) {
            const size_t side = contact.side ^ part;
            const Shape& shape = shapes_[arrangement.shapes[side]];
            const Outcome* result = results_[arrangement.shapes[side]];
            if (!result) {
                return;
            }
            for (int i = 0; i < 3; ++i) {
                const uint32_t point = contact.points[part][i];
                before[part][i] = arrangement.to_frame[side] * glm::dvec4(shape.points[point].position, 1);
                after[part][i] =
                    arrangement.to_frame[side] * glm::dvec4(result->moved[shape.vertices[point]], 1);
            }
            step = std::max(step, power_of_two(shape.exponent) * arrangement.stretch[side]);
            allowed = std::max(allowed, result->allowed_step * arrangement.stretch[side] * gap_in_steps);
        }
        const auto at = [](const Corners& corners, const glm::dvec3& weights) {
            return glm::dmat3(corners[0], corners[1], corners[2]) * weights;
        };
        const glm::dvec3 spot(1.0 - contact.weights.x - contact.weights.y, contact.weights);
        const glm::dvec3 feature = weights_at(at(before[0], spot), before[1]);
        const glm::dvec3 gap = contact.across(at(before[0], spot) - at(before[1], feature));
        const glm::dvec3 new_gap = contact.across(at(after[0], spot) - at(after[1], feature));
        const double wrong_way = dot(new_gap - gap, glm::dvec3(contact.direction));

        if (contact.kind == Kind::layer) {
            layers.add(
                {std::max(wrong_way, 0.0) * layer_loss / contact.tolerance, most_sunk, arrangement.shapes});
            return;
        }
        // The grid that an encoder had in mind is not known for sure, so doubtful contacts are left out.
        if (length(gap) <=
            std::max(step * touch_in_steps / 4, arrangement.noise + length(before[0][0]) * 0x1p-22)) {
            const double widening = contact.kind == Kind::solid ? wrong_way : length(new_gap) - length(gap);
            const double to_world = shapes_[arrangement.shapes[1]].stretch / arrangement.stretch[1];
            seams.add(
                {std::max(widening, 0.0) * to_world, allowed * (1 + 1e-6) * to_world, arrangement.shapes});
        }
    }

    Worst seams;
    Worst layers;

private:
    /// At 1, a layer has reached the surface behind it.
    static constexpr double most_sunk = 0.99;

    std::span<const Shape> shapes_;
    std::vector<const Outcome*> results_; ///< by shape; null for one that was not paired
};

/// Where triangles lie within the bounds of each other, either may have been taken for the other. That shows
/// as a vertex which is said to have moved to where another was rounded to.
bool is_mixed_up(std::span<const glm::vec3> originals, std::span<const glm::vec3> moved) {
    int tries = 8;
    for (size_t v = 0; v < moved.size() && tries > 0; ++v) {
        const auto rounds_there = [to = glm::dvec3(moved[v]), grid = exact_exponent(moved[v])](
                                      const glm::vec3& from) { return rounded(from, grid) == to; };
        if (!rounds_there(originals[v])) {
            --tries;
            if (std::ranges::any_of(originals, rounds_there)) {
                return true;
            }
        }
    }
    return false;
}

Outcome read_outcome(const sp::PrimitiveView& original, const sp_outcome& given) {
    if (!given.moved) {
        return {};
    }
    const sp::View<glm::vec3> moved(sp::Buffer::share(given.moved));
    const auto positions = original.read<glm::vec3>("POSITION");
    if (moved.size() != positions.size()) {
        throw sp::Error("an outcome needs a position for each vertex");
    }
    const uint64_t hash = common::mix(std::hash<std::string_view>()(moved.buffer().text()),
                                      std::bit_cast<uint64_t>(given.step));
    return {moved, given.step, given.allowed_step, is_mixed_up(positions, moved) ? 0 : hash};
}

} // namespace

std::vector<sp_contact_error> gauge_contacts(const sp::Call& call, const sp::SceneView& original,
                                             std::span<const sp_outcome> given) {
    std::vector<Outcome> outcomes(given.size());
    sp::parallel_each(outcomes.size(),
                      [&](size_t i) { outcomes[i] = read_outcome(original.primitive(i), given[i]); });
    const sp::View<sp_placement> placements = call.placements(original);
    Survey found = survey(original, placements, [&](size_t i) { return outcomes[i].hash; });
    std::vector<const Outcome*> results(found.outlines.size());
    for (size_t i = 0; i < results.size(); ++i) {
        const Outcome& outcome = outcomes[found.primitives[i]];
        Outline& outline = found.outlines[i];
        // On a handful of grid points, any triangle may be taken for any other.
        constexpr double fewest_steps = 4;
        outline.is_fixed = outcome.hash == 0 || outline.box.longest_edge() <= fewest_steps * outcome.step;
        outline.exponent = outline.is_fixed ? lossless_exponent : exponent_for_step(outcome.step);
        results[i] = outline.is_fixed ? nullptr : &outcome;
    }

    const Surfaces surfaces(original, found, placements, {});
    Gauge gauge(surfaces.shapes, std::move(results));
    find_meetings(surfaces.shapes, surfaces.neighborhood, Sought::all, [&](std::span<Meeting> meetings) {
        for (const Meeting& meeting : meetings) {
            for (const Contact& contact : meeting.contacts) {
                gauge.add(meeting.arrangement, contact);
            }
        }
    });

    std::vector<sp_contact_error> errors;
    for (const Worst* worst : {&gauge.seams, &gauge.layers}) {
        for (const auto& finding : {worst->largest, worst->failed}) {
            if (finding) {
                errors.push_back(
                    {worst == &gauge.layers ? 1U : 0U,
                     {found.primitives[finding->shapes[0]], found.primitives[finding->shapes[1]]},
                     finding->error,
                     finding->bound});
            }
        }
    }
    return errors;
}

} // namespace precision
