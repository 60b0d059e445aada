#include "scenepress/gltf/open_parts.hpp"

#include "scenepress/gltf/coded_streams.hpp"
#include "scenepress/gltf/part_slices.hpp"
#include "scenepress/gltf/streams.hpp"
#include "scenepress/scene/levels.hpp"
#include "scenepress/scene/side_streams.hpp"

#include <utility>

namespace scenepress::gltf {
namespace {

/// All but `read`, from a primitive that need have only its side streams.
PartSource outline_of(const Primitive& sides, const sp_cluster_layout& layout, double bound) {
    const std::span<const sp::hierarchy::Part> hierarchy = hierarchy_of(sides);
    if (!sides.get(SP_HIERARCHY).is_side() || !sides.get(SP_PARTS).is_side() ||
        hierarchy.size() != sides.parts().size()) {
        throw Error(SP_HIERARCHY " must have an element for each part");
    }
    check_part_totals(sides.parts(), layout.triangles, layout.clusters);
    check_hierarchy(hierarchy);
    return {layout, bound, sides.get(SP_PARTS).buffer, sides.get(SP_HIERARCHY).buffer};
}

PartSource open_coded(const Source& source, const CodedParts& coded, const TypeRegistry& types) {
    const sp_cluster_layout& layout = coded.layout();
    if (layout.max_vertices > SP_MAX_CLUSTER_VERTICES || layout.max_triangles > SP_MAX_CLUSTER_TRIANGLES) {
        throw Error("a cluster may have at most 256 vertices and 256 triangles");
    }
    source.charge(uint64_t{layout.clusters} * sizeof(sp_cluster_header)); // for whatever indexes them
    Primitive sides(types);
    for (const Stream& stream : coded.streams()) {
        if (stream.is_side()) {
            add_stream(sides, stream);
        }
    }
    PartSource parts =
        outline_of(sides, layout, std::ranges::find(coded.streams(), SP_CLUSTERS, &Stream::name)->bound);
    parts.read = [coded](size_t part) { return coded.read(part); };
    return parts;
}

/// A codec that cannot decode a part alone decodes them all here.
PartSource open_uncoded(const Source& source, const json::object& extension, const TypeRegistry& types) {
    Primitive whole(types);
    read_streams(source, extension, whole);
    validate_form(whole);
    check_sliceable(whole);
    PartSource parts = outline_of(whole, *whole.cluster_layout(), whole.get(SP_CLUSTERS).bound);
    std::vector<uint32_t> first_clusters;
    for (uint32_t first = 0; const sp_part& part : whole.parts()) {
        first_clusters.push_back(std::exchange(first, first + part.cluster_count));
    }
    parts.read = [whole, first_clusters](size_t part) {
        Primitive slice = slice_clusters(whole, first_clusters[part], whole.parts()[part].cluster_count);
        validate(slice);
        return slice;
    };
    return parts;
}

} // namespace

bool has_hierarchy(const json::object& extension) {
    return std::ranges::any_of(array_at(extension, "streams"), [](const json::value& entry) {
        return text_at(to_object(entry, "streams"), "name") == SP_HIERARCHY;
    });
}

PartSource open_parts(const Source& source, const json::object& extension, const TypeRegistry& types) {
    const std::optional<CodedParts> coded = CodedParts::open(source, extension, types);
    PartSource parts = coded && coded->layout().has_positions ? open_coded(source, *coded, types)
                                                              : open_uncoded(source, extension, types);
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
