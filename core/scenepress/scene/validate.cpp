#include "types/validate.hpp"

#include "scenepress/scene/decode.hpp"
#include "scenepress/scene/side_streams.hpp"
#include "scenepress/scene/view.hpp"

namespace scenepress {

void check_indices(std::span<const uint32_t> indices, uint64_t vertex_count) {
    const TypeRegistry none;
    const sp::types::StreamView list{.bytes = {indices.data(), indices.size_bytes()},
                                     .layout = {sizeof(uint32_t)}};
    in_library([&] { sp::types::validate_indices(view_of(Primitive(none)), list, vertex_count); });
}

void check_part_totals(std::span<const sp_part> parts, uint64_t triangles, uint64_t clusters) {
    in_library([&] { sp::types::validate_part_totals(parts, triangles, clusters); });
}

void check_hierarchy(std::span<const sp::hierarchy::Part> hierarchy) {
    in_library([&] { sp::types::validate_hierarchy(hierarchy); });
}

void validate_form(const Primitive& primitive) {
    in_library([&] { sp::types::validate_form(view_of(primitive)); });
}

void validate(const Primitive& primitive) {
    in_library([&] { sp::types::validate(view_of(primitive)); });
}

} // namespace scenepress
