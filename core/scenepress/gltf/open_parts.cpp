#include "scenepress/gltf/open_parts.hpp"

#include "scenepress/gltf/coded_streams.hpp"
#include "scenepress/gltf/part_slices.hpp"
#include "scenepress/gltf/streams.hpp"
#include "scenepress/scene/side_streams.hpp"

#include <utility>

namespace scenepress::gltf {
namespace {

/// Its side streams have not been checked.
PartSource open_uncoded(const Source& source, const json::object& extension, const TypeRegistry& types) {
    Primitive whole(types);
    read_streams(source, extension, whole);
    validate_form(whole);
    check_sliceable(whole);
    if (!whole.get(SP_HIERARCHY).is_side()) {
        throw Error(SP_HIERARCHY " must have an element for each part");
    }
    std::vector<uint32_t> first_clusters;
    for (uint32_t first = 0; const sp_part& part : whole.parts()) {
        first_clusters.push_back(std::exchange(first, first + part.cluster_count));
    }
    return {*whole.cluster_layout(), whole.get(SP_CLUSTERS).bound, whole.get(SP_PARTS).buffer,
            whole.get(SP_HIERARCHY).buffer, [whole, first_clusters](size_t part) {
                Primitive slice =
                    slice_clusters(whole, first_clusters[part], whole.parts()[part].cluster_count);
                validate(slice);
                return slice;
            }};
}

} // namespace

bool has_hierarchy(const json::object& extension) {
    return std::ranges::any_of(array_at(extension, "streams"), [](const json::value& entry) {
        return text_at(to_object(entry, "streams"), "name") == SP_HIERARCHY;
    });
}

PartSource open_parts(const Source& source, const json::object& extension, const TypeRegistry& types) {
    PartSource parts = open_uncoded(source, extension, types);
    check_part_totals(parts.parts.as<sp_part>(), parts.layout.triangles, parts.layout.clusters);
    check_hierarchy(parts.hierarchy.as<sp::hierarchy::Part>());
    parts.read = [read = std::move(parts.read), counts = parts.parts](size_t part) {
        return located(
            [&] { return "part " + std::to_string(part); },
            [&] {
                Primitive primitive = read(part);
                const sp_cluster_layout layout = primitive.cluster_layout().value_or(sp_cluster_layout{});
                check_part_totals(counts.as<sp_part>().subspan(part, 1), layout.triangles, layout.clusters);
                return primitive;
            });
    };
    return parts;
}

std::optional<Primitive> coarsest_part(const PartSource& source) {
    const std::span<const sp_part> parts = source.parts.as<sp_part>();
    for (size_t part = parts.size(); part-- > 0;) {
        if (parts[part].cluster_count > 0) {
            return source.read(part);
        }
    }
    return std::nullopt;
}

} // namespace scenepress::gltf
