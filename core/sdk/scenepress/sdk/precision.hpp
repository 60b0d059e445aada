// The plan of precision. interfaces/precision.h documents each call.
#pragma once

#include "../interfaces/precision.h"
#include "call.hpp"

namespace sp {

inline const sp_precision& precision_interface() {
    return need_interface<sp_precision>(SP_PRECISION);
}

struct PlanOptions {
    int bits = 16;
    std::optional<double> max_error;
    std::optional<double> world_error;
    bool seams = true;
    bool layers = true;
    bool detail = true;
};

/// Copies share one plan, so `prepare` can return it.
class PrecisionPlan {
public:
    PrecisionPlan(const Call& call, const SceneView& scene, const PlanOptions& options = {}) {
        const auto bit = [](bool is_set, uint32_t flag) { return is_set ? flag : 0; };
        const sp_plan_options given{sizeof(given),
                                    bit(options.max_error.has_value(), SP_PLAN_HAS_MAX_ERROR) |
                                        bit(options.world_error.has_value(), SP_PLAN_HAS_WORLD_ERROR) |
                                        bit(!options.seams, SP_PLAN_NO_SEAMS) |
                                        bit(!options.layers, SP_PLAN_NO_LAYERS) |
                                        bit(!options.detail, SP_PLAN_NO_DETAIL),
                                    static_cast<uint32_t>(options.bits), options.max_error.value_or(0),
                                    options.world_error.value_or(0)};
        handle_ = {check(precision_interface().plan_create(call.handle(), scene.handle(), &given)),
                   precision_interface().plan_release};
    }

    sp_grid grid(size_t primitive) const {
        sp_grid result{sizeof(result)};
        check(precision_interface().grid(handle_.get(), primitive, &result));
        return result;
    }

    /// Position is made of three floats, like glm::vec3.
    template <class Position>
    View<int16_t> exponents(size_t primitive, std::span<const Position> positions) const {
        static_assert(sizeof(Position) == 3 * sizeof(float));
        return View<int16_t>(Buffer(precision_interface().exponents(
            handle_.get(), primitive, reinterpret_cast<const float (*)[3]>(positions.data()),
            positions.size())));
    }

private:
    std::shared_ptr<sp_plan> handle_;
};

inline View<double> angle_gains(const Call& call, const SceneView& scene) {
    return View<double>(Buffer(precision_interface().angle_gains(call.handle(), scene.handle())));
}

inline double allowed_angle(const PrimitiveView& primitive, const char* attribute, double gain,
                            double bound) {
    double allowed = 0;
    check(precision_interface().allowed_angle(primitive.handle(), attribute, gain, bound, &allowed));
    return allowed;
}

/// There must be an outcome for each primitive of `original`.
inline View<sp_contact_error> measure_contacts(const Call& call, const SceneView& original,
                                               std::span<const sp_outcome> outcomes) {
    return View<sp_contact_error>(
        Buffer(precision_interface().measure_contacts(call.handle(), original.handle(), outcomes.data())));
}

/// For each primitive. Position is made of three floats, like glm::vec3.
template <class Position>
std::vector<View<Position>> seam_points(const Call& call, const SceneView& scene) {
    std::vector<View<Position>> points;
    const auto visit = [](void* user, const sp_buffer* positions) {
        return guard([&] { static_cast<decltype(points)*>(user)->emplace_back(Buffer::share(positions)); });
    };
    check(precision_interface().seam_points(call.handle(), scene.handle(), visit, &points));
    return points;
}

} // namespace sp
