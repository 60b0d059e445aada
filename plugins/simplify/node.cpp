#include "../common/levels.hpp"
#include "../common/placements.hpp"
#include "../common/surface_distance.hpp"
#include "../common/weld.hpp"
#include "reduce.hpp"

#include <scenepress/sdk.hpp>

namespace {

std::vector<simplify::Attribute> weighed_attributes(const sp::Call& call,
                                                    const sp::PrimitiveView& primitive) {
    constexpr std::array<std::pair<const char*, const char*>, 3> weights{
        {{"NORMAL", "normal_weight"}, {"TEXCOORD_", "uv_weight"}, {"COLOR_", "color_weight"}}};
    std::vector<simplify::Attribute> attributes;
    for (const auto& [prefix, parameter] : weights) {
        for (const sp::Stream& stream : primitive.streams()) {
            if (stream.name.starts_with(prefix) && call.number(parameter) > 0) {
                attributes.push_back(
                    {primitive.read<float>(stream.name), static_cast<float>(call.number(parameter))});
            }
        }
    }
    return attributes;
}

/// Seams of UVs and the like must stay. Those of normals need not, and a faceted scan has one at every edge.
bool has_only_creases(const sp::PrimitiveView& primitive) {
    return std::ranges::all_of(primitive.streams(), [](const sp::Stream& stream) {
        return !stream.is_attribute() || stream.name == "POSITION" || stream.name == "NORMAL";
    });
}

/// Adds the limit, in the mesh's own units, to the bound of its positions.
void add_bound(sp::Primitive& primitive, const common::Triangles& reduced, const simplify::Placed& placed,
               double max_error) {
    double bound = max_error * placed.size();
    if (!common::stretch_of(placed.matrix())
             .is_uniform()) { // what is near in the world may be far along an axis that shrinks
        const auto positions = primitive.read<glm::vec3>("POSITION");
        const double tolerance = std::max(max_error / 64, 1e-9) * placed.size();
        bound = tolerance + common::surface_distance({positions, common::triangles_of(primitive)},
                                                     {positions, reduced}, tolerance, bound);
    }
    if (auto stream = primitive.find("POSITION"); stream && std::isfinite(bound)) {
        stream->bound += bound;
        primitive.set(*stream);
    }
}

void warn_of_miss(const sp::Call& call, size_t before, size_t after) {
    const auto asked = static_cast<size_t>(std::ceil(call.number("ratio") * static_cast<double>(before)));
    if (asked > 0 && after > asked) {
        call.warn(std::string("more triangles are left than `ratio` asks for; try a larger `max_error`") +
                      (call.flag("cross_seams") ? "" : ", `cross_seams: true`") +
                      (call.flag("lock_borders") ? ", `lock_borders: false`" : ""),
                  after - asked);
    }
}

void run(const sp::PrimitiveCall& call, sp::Primitive& primitive) {
    common::keep_finest_level(primitive);
    const size_t before = primitive.triangle_count();
    const auto& scene = std::any_cast<const simplify::ScenePoses&>(*call.prepared);
    const simplify::Placed& placed = scene.placed[call.index];
    if (!common::is_indexed_mesh(primitive) || !primitive.has("POSITION") || before == 0 ||
        !std::isnormal(placed.size())) {
        return;
    }
    common::weld(primitive, common::Degenerate::keep); // or equal vertices would count as seams
    const simplify::Options options{
        .target =
            std::max<size_t>(static_cast<size_t>(call.number("ratio") * static_cast<double>(before)), 1),
        .max_error = call.number("max_error"),
        .lock_borders = call.flag("lock_borders"),
        .merge_seams = call.flag("cross_seams") || has_only_creases(primitive)};
    const auto& poses = scene.poses[call.index];
    const auto [triangles, error] =
        simplify::reduce(common::triangles_of(primitive),
                         {primitive, placed, poses ? *poses : std::span<const simplify::Pose>()},
                         weighed_attributes(call, primitive), options);
    if (triangles.size() < before) {
        add_bound(primitive, triangles, placed, options.max_error);
        primitive.set_indices(triangles.buffer()); // edges have collapsed across any parts, so those go
        common::drop_unused_vertices(primitive);
    }
    call.measure("surface", error, options.max_error, "of its size");
    call.note("triangles removed", before - triangles.size());
    warn_of_miss(call, before, triangles.size());
}

} // namespace

SCENEPRESS_PLUGIN(plugin) {
    plugin.add({
        .name = "simplify",
        .doc = "Removes triangles until `ratio` of them are left or `max_error` is reached. No vertex moves.",
        .params =
            {sp::number(
                 "ratio", "0.5", 0, 1,
                 "The share of each primitive's triangles to aim for. A miss is a warning, except at 0."),
             sp::number("max_error", "0.01", 0, 1,
                        "The limit on the measured distance between the old and new surfaces, as a share of "
                        "the primitive's size. It holds wherever the primitive is placed, in the poses of "
                        "its animations, and with each morph target alone and all together."),
             sp::flag("lock_borders", "true",
                      "Keep open edges, so that primitives which meet there do not crack."),
             sp::flag("cross_seams", "false",
                      "Let vertices merge across the seams of UVs and other attributes, as far as the "
                      "weights below allow. It removes more, and may smear textures there."),
             sp::number("normal_weight", "0.5", 0, 1000, "How much a change of normals counts as error."),
             sp::number("uv_weight", "1", 0, 1000, "How much a change of UVs counts as error."),
             sp::number("color_weight", "1", 0, 1000,
                        "How much a change of vertex colours counts as error.")},
        .forbids = "meshlets,dgf,compact,packed",
        .prepare = [](const sp::Call& call,
                      const sp::SceneView& scene) { return std::any(simplify::find_poses(call, scene)); },
        .run_primitive = run,
    });
}
