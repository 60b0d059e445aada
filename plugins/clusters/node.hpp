// What the nodes `dgf` and `compact` share: their precision, their input and their report.
#pragma once

#include "packer.hpp"
#include "pieces.hpp"

#include <scenepress/sdk.hpp>
#include <scenepress/sdk/precision.hpp>

#include <numbers>

namespace sp::clusters {

/// The shared parameters, with a node's own among them.
inline std::vector<sp_param> with_precision(std::initializer_list<sp_param> own) {
    std::vector<sp_param> params{
        integer("bits", "16", 2, 24,
                "The signed bits that span a primitive's longest side, wherever it is placed."),
        number("max_error", nullptr, 0, 1e30,
               "The largest error per axis, in the mesh's units, in place of `bits`."),
        number(
            "world_error", nullptr, 0, 1e30,
            "The farthest that a vertex may move in the world, in place of `bits`. 0.001 is a millimetre."),
        flag("seams", "true", "Round surfaces that meet finely enough that no cracks open."),
        flag("decals", "true",
             "Round surfaces that lie just in front of others finely enough to stay there."),
        flag("detail", "true",
             "Round parts that are small beside their primitive finely enough to keep their shape."),
        choice("effort", "normal", "normal,max", "How hard to search for fuller clusters.")};
    params.insert(params.end(), own);
    return params;
}

inline std::any plan_precision(const Call& call, const SceneView& scene) {
    const auto optional = [&](const char* name) {
        return call.has(name) ? std::optional(call.number(name)) : std::nullopt;
    };
    return PrecisionPlan(call, scene,
                         {call.integer("bits"), optional("max_error"), optional("world_error"),
                          call.flag("seams"), call.flag("decals"), call.flag("detail")});
}

inline Effort effort_of(const Call& call) {
    return call.text("effort") == "max" ? Effort::max : Effort::normal;
}

/// A primitive's triangles, and their grids from `plan_precision`.
class Input {
public:
    /// Nothing for a primitive without triangles.
    static std::optional<Input> of(const PrimitiveCall& call, const PrimitiveView& primitive) {
        const auto& plan = std::any_cast<const PrecisionPlan&>(*call.prepared);
        const sp_grid grid = plan.grid(call.index);
        if (box_of(grid).empty() || primitive.triangle_count() == 0) {
            call.note("primitives without triangles passed through");
            return std::nullopt;
        }
        return Input(plan, call.index, primitive);
    }

    Box box() const { return box_of(grid_); }
    Mesh mesh() const { return {positions_, triangles_}; }
    Runs runs() const { return {parts_, meshlets_}; }
    Rounding rounding() const { return {grid_.exponent, {0, 0, 0}, exponents_}; }
    std::span<const common::FinerPoint> finer() const {
        return {reinterpret_cast<const common::FinerPoint*>(grid_.finer), grid_.finer_count};
    }

    /// Tells the report what encoding did, and returns the bound of the clusters' positions.
    double report(const Call& call, size_t kept_triangles, const Losses& losses) const {
        const double bound = power_of_two(grid_.exponent - 1);
        call.note("triangles with a repeated index dropped", triangles_.size() - kept_triangles);
        call.note("positions given a finer grid, for a seam, a layer or a detail", grid_.finer_count);
        call.note("triangles too thin for the grid lost their area", losses.flattened);
        call.measure("POSITION", losses.max_error, bound, "units");
        call.measure("POSITION (world)", losses.max_distance * grid_.stretch,
                     bound * std::numbers::sqrt3 * grid_.stretch, "units");
        return earlier_bound_ + bound;
    }

private:
    Input(const PrecisionPlan& plan, size_t index, const PrimitiveView& primitive)
        : grid_(plan.grid(index)), positions_(primitive.read<glm::vec3>("POSITION")),
          exponents_(plan.exponents<glm::vec3>(index, positions_)), triangles_(primitive.indices().buffer()),
          parts_(triangle_counts(primitive.parts())), meshlets_(triangle_counts(primitive.cluster_headers())),
          earlier_bound_(primitive.find("POSITION")->bound) {}

    static Box box_of(const sp_grid& grid) {
        return {std::bit_cast<glm::vec3>(grid.low), std::bit_cast<glm::vec3>(grid.high)};
    }

    static std::vector<uint32_t> triangle_counts(const auto& runs) {
        std::vector<uint32_t> counts(runs.size());
        std::ranges::transform(runs, counts.begin(), [](const auto& run) { return run.triangle_count; });
        return counts;
    }

    sp_grid grid_;
    View<glm::vec3> positions_;
    View<Exponent> exponents_;
    View<glm::uvec3> triangles_;
    std::vector<uint32_t> parts_;
    std::vector<uint32_t> meshlets_;
    double earlier_bound_;
};

} // namespace sp::clusters
