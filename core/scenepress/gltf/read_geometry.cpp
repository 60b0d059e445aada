#include "scenepress/gltf/read_geometry.hpp"

#include "scenepress/gltf/coded_streams.hpp"
#include "scenepress/gltf/elements.hpp"
#include "scenepress/gltf/json_text.hpp"
#include "scenepress/gltf/open_parts.hpp"
#include "scenepress/gltf/streams.hpp"
#include "scenepress/gltf/topology.hpp"
#include "scenepress/gltf/vertex_order.hpp"
#include "scenepress/scene/document.hpp"
#include "scenepress/scene/parallel.hpp"
#include "scenepress/scene/sparse.hpp"

#include <scenepress/sdk/lookup.hpp>
#include <scenepress/sdk/references.hpp>

namespace scenepress::gltf {
namespace {

/// Those of each primitive, by name.
std::vector<json::object> take_storage_extensions(json::value& root, const StorageExtensions& storage) {
    std::vector<json::object> taken;
    size_t mesh_index = 0;
    sp::for_each_at(root, "/meshes/*", [&](json::value& mesh) {
        located(place("mesh", mesh_index++), [&] {
            sp::for_each_at(mesh, "/primitives/*", [&](json::value& primitive) {
                taken.push_back(storage.take_from(primitive.get_object()));
            });
        });
    });
    return taken;
}

/// `description` starts with the primitive's storage extensions.
json::value take_description(json::object& primitive, json::object description) {
    for (const std::string_view key : {"attributes", "indices", "targets", "mode"}) {
        if (primitive.contains(key)) {
            description[key] = take(primitive, key);
        }
    }
    return description;
}

Stream read_index_list(const Source& source, uint64_t accessor) {
    Stream indices = source.stream(accessor, SP_INDICES);
    const sp_format format = plain_format(indices);
    const uint32_t type = format.component_type;
    if (format.components != 1 || format.normalized ||
        (type != SP_UINT8 && type != SP_UINT16 && type != SP_UINT32)) {
        throw Error("accessor " + std::to_string(accessor) + ": indices must be unsigned integers");
    }
    return indices;
}

/// The writer gives all primitives of a mesh as many morph targets as any of them has, or the mesh has
/// weights.
void charge_targets(const json::value& mesh, const Source& source) {
    constexpr uint64_t bytes_per_target = 128;
    const json::array& primitives = array_at(mesh.get_object(), "primitives");
    size_t targets = array_at(mesh.get_object(), "weights").size();
    for (const json::value& primitive : primitives) {
        targets = std::max(targets, array_at(primitive.get_object(), "targets").size());
    }
    if (targets > max_streams) {
        throw Error("has more than " + std::to_string(max_streams) + " morph targets");
    }
    source.charge(targets * primitives.size() * bytes_per_target);
}

template <class Visit>
void for_each_accessor(const json::value& description, const Source& source, const Visit& visit) {
    for (const std::string_view path : {"/attributes/*", "/indices", "/targets/*/*"}) {
        sp::for_each_at(description, path, [&](const json::value& accessor) {
            visit(checked_index(to_integer(accessor, "accessor"), source.accessors().size(), "accessors"));
        });
    }
}

} // namespace

GeometryReader::GeometryReader(json::value& root, const Source& source)
    : source_(source), accessor_users_(source.accessors().size()), used_views_(source.views().size()) {
    std::vector<json::object> storage = take_storage_extensions(root, source.storage());
    const std::vector<bool> fixed_orders = find_fixed_orders(root, source.accessors());
    std::unordered_map<std::string, size_t> known;
    size_t mesh_index = 0;
    sp::for_each_at(root, "/meshes/*", [&](json::value& mesh) {
        located(place("mesh", mesh_index++), [&] {
            charge_targets(mesh, source);
            sp::for_each_at(mesh, "/primitives/*", [&](json::value& primitive) {
                const size_t index = description_of_.size();
                add_primitive(primitive.get_object(), std::move(storage[index]), fixed_orders[index], known);
            });
        });
    });
}

void GeometryReader::add_primitive(json::object& primitive, json::object storage, bool has_fixed_order,
                                   std::unordered_map<std::string, size_t>& known) {
    json::value description = take_description(primitive, std::move(storage));
    const json::object& members = description.get_object();
    const bool keeps_accessors =
        has_fixed_order && !source_.storage().find(members, &Extension::decode_primitive) &&
        !members.contains(geometry_extension) && !find_converter(object_at(members, "attributes"));
    if (keeps_accessors) {
        primitive[kept_accessors_key] = description;
    }
    const auto [entry, is_new] = known.try_emplace(
        JsonText().value(description).text() + (has_fixed_order ? " fixed" : ""), descriptions_.size());
    if (is_new) {
        if (keeps_accessors) {
            for_each_accessor(description, source_, [&](size_t index) { kept_accessors_.insert(index); });
        } else {
            record_uses(description);
        }
        descriptions_.push_back({std::move(description), description_of_.size(), has_fixed_order});
    }
    description_of_.push_back(entry->second);
}

void GeometryReader::record_uses(const json::value& description) {
    const auto use_view = [&](const json::value& view) {
        used_views_[checked_index(to_integer(view, "bufferView"), used_views_.size(), "buffer views")] = true;
    };
    for_each_accessor(description, source_, [&](size_t index) {
        ++accessor_users_[index];
        sp::for_each_at(source_.accessors()[index], "/bufferView", use_view);
        sp::for_each_at(source_.accessors()[index], "/sparse/*/bufferView", use_view);
    });
    sp::for_each_at(description, "/attributes/POSITION", [&](const json::value& positions) {
        sp::for_each_at(description, "/indices", [&](const json::value& indices) {
            index_counts_[source_.first_twin(sp::lookup::index(positions))] += sp::lookup::index(
                sp::lookup::member(source_.accessors()[sp::lookup::index(indices)], "count"));
        });
    });
    for (const auto& member : description.get_object()) {
        if (source_.storage().contains(member.key())) {
            sp::for_each_at(member.value(), "/bufferView", use_view);
            sp::for_each_at(member.value(), "/*/*/bufferView", use_view);
        }
    }
}

const json::object& GeometryReader::extensions_of(const json::key_value_pair& attribute) const {
    return object_at(source_.accessor(to_integer(attribute.value(), "accessor")), "extensions");
}

const Extension* GeometryReader::find_converter(const json::object& attributes) const {
    if (source_.storage().has_extended_accessors()) {
        for (const auto& attribute : attributes) {
            if (const auto use = source_.storage().find(extensions_of(attribute), &Extension::convert)) {
                return use.extension;
            }
        }
    }
    return nullptr;
}

bool GeometryReader::is_opaque(const json::key_value_pair& attribute) const {
    const auto use = source_.storage().find(extensions_of(attribute), &Extension::is_opaque);
    return use && use.extension->is_opaque(attribute.key_c_str(), *use.json);
}

void GeometryReader::refuse_unknown_dialect(const json::object& attributes) const {
    const StorageExtensions& storage = source_.storage();
    if (!storage.has_extended_accessors() || storage.allows_quantization()) {
        return;
    }
    for (const auto& attribute : attributes) {
        for (const auto& extension : extensions_of(attribute)) {
            if (!storage.contains(extension.key()) &&
                is_quantized(attribute.key(),
                             accessor_format(source_.accessor(to_integer(attribute.value(), "accessor"))))) {
                throw Error(std::string(attribute.key()) + " is stored with " + std::string(extension.key()) +
                            "; load the plugin that provides it");
            }
        }
    }
}

uint32_t GeometryReader::read_plain(const json::object& description, uint32_t mode,
                                    Primitive& primitive) const {
    const json::object& attributes = object_at(description, "attributes");
    for (const auto& member : attributes) {
        if (!Stream{member.key()}.is_attribute() || member.key().starts_with(sp::morph_prefix)) {
            throw Error("an attribute cannot be named \"" + std::string(member.key()) + '"');
        }
    }
    refuse_unknown_dialect(attributes);
    if (const auto coding = source_.storage().find(description, &Extension::decode_primitive)) {
        coding.extension->decode_primitive(source_, *coding.json, attributes, primitive);
    }
    const bool has_decoded_faces = primitive.find(SP_INDICES) != nullptr;
    const auto read_all = [&](const json::object& accessors, const std::string& prefix) {
        for (const auto& member : accessors) {
            if (std::string name = prefix + std::string(member.key());
                !primitive.find(name) && !(prefix.empty() && is_opaque(member))) {
                add_stream(primitive,
                           source_.stream(to_integer(member.value(), member.key()), std::move(name)));
            }
        }
    };
    read_all(attributes, "");
    for (size_t i = 0; const json::value& target : array_at(description, "targets")) {
        read_all(to_object(target, "targets"), sp::morph_name(i++, ""));
    }
    if (has_decoded_faces) {
        return SP_TRIANGLES; // whatever the list was made from
    }
    if (description.contains("indices")) {
        primitive.set(read_index_list(source_, integer_at(description, "indices")));
    }
    return mode;
}

Primitive GeometryReader::read_one(const json::object& description, const TypeRegistry& types,
                                   const NoteSink& note) const {
    const uint64_t mode = integer_at(description, "mode", SP_TRIANGLES);
    if (mode > triangle_fan) {
        throw Error("glTF has no primitive mode " + std::to_string(mode));
    }
    Primitive primitive(types, static_cast<uint32_t>(std::min<uint64_t>(mode, SP_TRIANGLES)));
    if (description.contains(geometry_extension)) {
        read_streams(source_, object_at(description, geometry_extension), primitive);
        return primitive;
    }
    if (const uint32_t found = read_plain(description, static_cast<uint32_t>(mode), primitive);
        found >= SP_TRIANGLES) {
        if (const uint64_t stray = make_triangle_list(primitive, found); stray && note) {
            note("corners that made no whole triangle dropped", stray);
        }
    }
    validate_form(primitive);
    const json::object& attributes = object_at(description, "attributes");
    if (const Extension* converter = find_converter(attributes)) {
        converter->convert(source_, attributes, primitive);
    }
    return primitive;
}

/// Whether it has a short index list over vertices that it shares, so that the others would cost time for
/// nothing. Lists that cover the vertices many times over are smaller while they share them.
bool GeometryReader::should_drop_vertices(const Description& description, const Primitive& primitive) const {
    const json::object& attributes = object_at(description.json.get_object(), "attributes");
    const Stream* indices = primitive.find(SP_INDICES);
    const uint64_t vertices = primitive.vertex_count();
    if (!indices || indices->count >= vertices || description.has_fixed_order ||
        description.json.get_object().contains(geometry_extension)) {
        return false;
    }
    constexpr uint64_t indices_per_vertex = 6; // of a closed surface
    constexpr uint64_t most_vertices_per_index = 16;
    if (attributes.contains("POSITION") && indices->count * most_vertices_per_index >= vertices) {
        const auto all = index_counts_.find(source_.first_twin(integer_at(attributes, "POSITION")));
        if (all != index_counts_.end() && all->second > 2 * indices_per_vertex * vertices) {
            return false;
        }
    }
    return std::ranges::any_of(attributes, [&](const auto& attribute) {
        const size_t accessor = to_integer(attribute.value(), attribute.key());
        return accessor_users_[accessor] > 1 || source_.has_twin(accessor);
    });
}

Primitive GeometryReader::read_checked(const Description& description, const TypeRegistry& types,
                                       const NoteSink& note) const {
    Primitive primitive = read_one(description.json.get_object(), types, note);
    primitive.set_fixed_order(description.has_fixed_order);
    if (should_drop_vertices(description, primitive)) {
        drop_unused_vertices(primitive);
    }
    for (const Stream& stream : primitive.streams()) { // a packed attribute may take no bits, yet it decodes
        const Sparse* sparse = stream.buffer.sparse();
        source_.charge(sparse ? sparse->values.size()
                       : stream.buffer || !stream.is_attribute()
                           ? stream.buffer.size()
                           : stream.count * primitive.layout(stream).stride);
    }
    for (const char* name : {SP_CLUSTERS, SP_PACKED}) { // decoders rely on what `validate` finds in these
        if (const Stream* found = primitive.find(name)) {
            Stream stream = *found;
            stream.buffer = source_.steady(stream.buffer);
            primitive.set(std::move(stream));
        }
    }
    validate(primitive);
    return primitive;
}

std::vector<std::shared_ptr<const Primitive>> GeometryReader::read(const Document& document,
                                                                   const TypeRegistry& types,
                                                                   const NoteSink& note,
                                                                   PartSources* sources) const {
    std::vector<std::shared_ptr<const Primitive>> distinct(descriptions_.size());
    PartSources distinct_sources(descriptions_.size());
    const auto read_or_open = [&](size_t i) {
        const json::object& extension = object_at(descriptions_[i].json.get_object(), geometry_extension);
        if (sources && has_hierarchy(extension)) {
            auto source = std::make_shared<PartSource>(open_parts(source_, extension, types));
            if (std::optional<Primitive> sample = coarsest_part(*source)) {
                distinct_sources[i] = std::move(source);
                return std::move(*sample);
            }
        }
        return read_checked(descriptions_[i], types, note);
    };
    parallel_each(distinct.size(), [&](size_t i) {
        distinct[i] = located([&] { return document.label(descriptions_[i].first_primitive); },
                              [&] { return std::make_shared<Primitive>(read_or_open(i)); });
    });
    std::vector<std::shared_ptr<const Primitive>> primitives;
    primitives.reserve(description_of_.size());
    for (const size_t description : description_of_) {
        primitives.push_back(distinct[description]);
        if (sources) {
            sources->push_back(distinct_sources[description]);
        }
    }
    return primitives;
}

} // namespace scenepress::gltf
