// Offers the interface of interfaces/precision.h.
#include "directions.hpp"
#include "gauge.hpp"
#include "plan.hpp"
#include "seams.hpp"

#include <scenepress/interfaces/offers.h>
#include <scenepress/sdk.hpp>

#include <cstring>

struct sp_plan : precision::Plan {
    using Plan::Plan;
};

namespace {

using namespace precision;

static_assert(sizeof(FinerPoint) == sizeof(sp_finer_point));

/// A handle for the caller to release, or null after a failure.
template <class Make>
sp_buffer* give(const Make& make) {
    sp_buffer* handle = nullptr;
    sp::guard([&] {
        const sp::Buffer buffer = make();
        handle = sp::check(sp::host->buffer_slice(buffer.handle(), 0, buffer.size()));
    });
    return handle;
}

sp::PlanOptions read_options(const sp_plan_options* given) {
    sp_plan_options options{};
    std::memcpy(&options, given, std::min<size_t>(given->struct_size, sizeof(options)));
    if (options.bits < 2 || options.bits > 24 || !(options.max_error >= 0 && options.world_error >= 0)) {
        throw sp::Error("a plan needs 2 to 24 bits, and errors that are not negative");
    }
    const auto has = [&](uint32_t flag) { return (options.flags & flag) != 0; };
    return {static_cast<int>(options.bits),
            has(SP_PLAN_HAS_MAX_ERROR) ? std::optional(options.max_error) : std::nullopt,
            has(SP_PLAN_HAS_WORLD_ERROR) ? std::optional(options.world_error) : std::nullopt,
            !has(SP_PLAN_NO_SEAMS),
            !has(SP_PLAN_NO_LAYERS),
            !has(SP_PLAN_NO_DETAIL)};
}

constexpr sp_precision table{
    sizeof(sp_precision),
    [](sp_call* call, const sp_scene* scene, const sp_plan_options* options) {
        sp_plan* plan = nullptr;
        sp::guard([&] { plan = new sp_plan(sp::Call(call), sp::SceneView(scene), read_options(options)); });
        return plan;
    },
    [](sp_plan* plan) { delete plan; },
    [](const sp_plan* plan, size_t primitive, sp_grid* grid) {
        return sp::guard([&] {
            const auto& [box, exponent, stretch, finer] = plan->grids(primitive);
            const sp_grid whole{grid->struct_size,
                                exponent,
                                {box.low.x, box.low.y, box.low.z},
                                {box.high.x, box.high.y, box.high.z},
                                stretch,
                                reinterpret_cast<const sp_finer_point*>(finer.data()),
                                finer.size()};
            std::memcpy(grid, &whole, std::min<size_t>(whole.struct_size, sizeof(whole)));
        });
    },
    [](const sp_plan* plan, size_t primitive, const float (*positions)[3], size_t count) {
        return give([&] {
            return plan->grids(primitive)
                .exponents({reinterpret_cast<const glm::vec3*>(positions), count})
                .buffer();
        });
    },
    [](sp_call* call, const sp_scene* scene) {
        return give([&] {
            return sp::Buffer::copy_of(precision::angle_gains(sp::Call(call), sp::SceneView(scene)));
        });
    },
    [](const sp_primitive* primitive, const char* attribute, double gain, double bound, double* allowed) {
        return sp::guard([&] {
            *allowed = precision::allowed_angle(sp::PrimitiveView(primitive), attribute, gain, bound);
        });
    },
    [](sp_call* call, const sp_scene* original, const sp_outcome* outcomes) {
        return give([&] {
            const sp::SceneView scene(original);
            return sp::Buffer::copy_of(
                gauge_contacts(sp::Call(call), scene, {outcomes, scene.primitive_count()}));
        });
    },
    [](sp_call* call, const sp_scene* scene, sp_status (*visit)(void*, const sp_buffer*), void* user) {
        return sp::guard([&] {
            for (const sp::Buffer& points : seam_points(sp::Call(call), sp::SceneView(scene))) {
                sp::check(visit(user, points.handle()));
            }
        });
    }};

} // namespace

SCENEPRESS_PLUGIN(plugin) {
    plugin.add_registration([](sp_registrar* registrar) {
        sp::check(sp::need_interface<sp_offers>(SP_OFFERS).offer(registrar, SP_PRECISION, &table));
    });
}
