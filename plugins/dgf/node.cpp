#include "../clusters/node.hpp"
#include "../common/host_workshop.hpp"
#include "encode.hpp"
#include "rounding.hpp"

#include <scenepress/types/dgf.hpp>

namespace {

using namespace sp::dgf;

[[noreturn]] void refuse_as_not_standard(size_t triangles, bool needs_origin) {
    const std::string cause = "`standard` is set, but no standard block can hold " +
                              std::to_string(triangles) + (triangles == 1 ? " triangle" : " triangles") +
                              " at the precision needed. ";
    throw sp::Error(cause + (needs_origin
                                 ? "Its vertices are too far from zero for 24-bit anchors: move them nearer "
                                   "and place the mesh with its node, or ask for less precision"
                                 : "A side is too long for 16-bit offsets: divide the long triangles, or ask "
                                   "for less precision with `bits`, `decals`, `seams` or `detail`"));
}

void run(const sp::PrimitiveCall& call, sp::Primitive& primitive) {
    std::optional<Input> input = Input::of(call, primitive);
    if (!input) {
        return;
    }
    const bool is_standard = call.flag("standard");
    Rounding rounding = input->rounding();
    const glm::vec3 origin = choose_origin(input->box(), rounding.exponent, input->finer());
    rounding.origin = is_standard ? glm::vec3(0) : origin;
    const Options options{static_cast<uint32_t>(call.integer("max_triangles")), effort_of(call), is_standard};
    const Encoded encoded =
        encode(input->mesh(), input->box(), input->runs(), rounding, options, common::host_workshop);
    if (is_standard && encoded.float_triangles > 0) {
        refuse_as_not_standard(encoded.float_triangles, origin != glm::vec3(0));
    }
    const uint32_t* params = encoded.params.words;
    call.note("triangles stored as floats, since DGF's offsets cannot hold them", encoded.float_triangles);
    call.note("primitives given an origin, since DGF's anchors cannot reach them",
              rounding.origin != glm::vec3(0) ? 1 : 0);
    const double bound = input->report(call, params[sp::glsl::sp_dgf_triangles], encoded.losses);

    input.reset();
    primitive.remove("POSITION");
    primitive.remap(encoded.sources);
    primitive.set_within_parts({SP_CLUSTERS, encoded.type, encoded.params, params[sp::glsl::sp_dgf_blocks],
                                common::buffer_of(encoded.stream), 0, bound},
                               encoded.parts);
}

} // namespace

SCENEPRESS_PLUGIN(plugin) {
    plugin.add(sp::Node{
        .name = "dgf",
        .doc = "Packs positions and topology into 128-byte blocks of AMD's Dense Geometry Format.",
        .params = with_precision(
            {sp::integer("max_triangles", "64", 1, 64, "The most triangles in one block."),
             sp::flag(
                 "standard", "false",
                 "Write only what DGF hardware reads, with no float blocks and no origin, or else fail.")}),
        .flags = SP_NODE_SAME_FOR_COPIES,
        .forbids = "dgf,compact",
        .produces = "dgf",
        .prepare = plan_precision,
        .run_primitive = run});
}
