#include "scenepress/gltf/write_geometry.hpp"

#include "scenepress/gltf/coded_streams.hpp"
#include "scenepress/gltf/elements.hpp"
#include "scenepress/gltf/glb.hpp"
#include "scenepress/gltf/streams.hpp"
#include "scenepress/scene/document.hpp"
#include "scenepress/scene/parallel.hpp"

namespace scenepress::gltf {
namespace {

std::optional<sp::MorphName> as_target_attribute(std::string_view stream) {
    const auto morph = sp::parse_morph_name(stream);
    if (morph ? morph->target >= max_streams : stream.starts_with(sp::morph_prefix)) {
        throw Error("\"" + std::string(stream) + "\" names none of the " + std::to_string(max_streams) +
                    " morph targets that a mesh may have");
    }
    return morph;
}

template <class NamedIndices>
void write_indices_by_name(JsonText& out, const NamedIndices& indices) {
    out.open('{');
    for (const auto& [name, index] : indices) {
        out.key(name).integer(index);
    }
    out.close('}');
}

Stream written_indices(const Primitive& primitive) {
    const Stream& indices = primitive.get(SP_INDICES);
    const uint32_t type = written_index_type(primitive);
    return plain_stream(SP_INDICES, {type, 1, 0, 1}, indices.count,
                        convert_indices(indices.buffer, plain_format(indices).component_type, type));
}

/// With the streams that a reader will find, which are the ones that a codec must see.
Primitive as_written(const Primitive& primitive) {
    Primitive written = primitive;
    for (const Stream& stream : primitive.streams()) {
        if (stream.name == SP_INDICES) {
            written.set(written_indices(primitive));
        }
        choose_sparsity(written, stream);
    }
    for (const Stream& stream : primitive.side_streams()) { // which new indices have removed
        written.set(stream);
    }
    return written;
}

} // namespace

GeometryWriter::GeometryWriter(const Scene& scene, const WriteOptions& options)
    : document_(*scene.document), options_(options), primitives_(scene.primitives.size()),
      accessors_(document_.list("accessors").size()) {
    const auto original_of = [&](size_t i) {
        const json::value* original = document_.primitive(i).if_contains(kept_accessors_key);
        return original && !options.dialect ? original->if_object() : nullptr;
    };
    const auto key = [&](size_t i) { return std::pair(scene.primitives[i].get(), original_of(i)); };
    std::map<std::pair<const Primitive*, const json::object*>, size_t> first_uses;
    for (size_t i = 0; i < primitives_.size(); ++i) {
        first_uses.try_emplace(key(i), i);
    }
    const auto first_use = [&](size_t i) { return first_uses.at(key(i)); };

    std::vector<NamedAccessors> accessors(primitives_.size());
    parallel_each(primitives_.size(), [&](size_t i) {
        if (first_use(i) == i) {
            located([&] { return document_.label(i); },
                    [&] {
                        const auto& given = scene.primitives[i];
                        Described& described = primitives_[i];
                        described.primitive =
                            is_empty(*given) ? std::make_shared<Primitive>(stand_in_for(*given)) : given;
                        accessors[i] = prepare(described, !original_of(i));
                    });
        }
    });
    std::optional<Source> own_accessors;
    for (size_t i = 0; i < primitives_.size(); ++i) {
        KeptAccessors kept;
        if (const json::object* original = original_of(i); original && scene.primitives[i]->is_plain()) {
            kept = located([&] { return document_.label(i); },
                           [&] {
                               return find_kept_accessors(own_accessors ? *own_accessors
                                                                        : own_accessors.emplace(scene),
                                                          *original, *primitives_[i].primitive);
                           });
        }
        if (first_use(i) == i) {
            add(primitives_[i], std::move(accessors[i]), kept);
        } else {
            primitives_[i] = primitives_[first_use(i)];
        }
    }
    for (size_t mesh = 0; mesh < document_.list("meshes").size(); ++mesh) {
        fill_targets(mesh);
    }
    accessors_.prepare();
}

/// Chooses the form in which a primitive is written, and returns its accessors.
NamedAccessors GeometryWriter::prepare(Described& described, bool may_code) const {
    if (options_.dialect) {
        return options_.dialect->describe(*described.primitive);
    }
    if (options_.codec && may_code) {
        auto written = std::make_shared<const Primitive>(as_written(*described.primitive));
        described.coded = encode_streams(*options_.codec, options_.settings, *written);
        if (!described.coded.empty()) {
            described.primitive = std::move(written);
        }
    }
    described.has_streams = !described.primitive->is_plain() || !described.coded.empty();
    return describe(*described.primitive, described.has_streams);
}

void GeometryWriter::add(Described& described, NamedAccessors accessors, const KeptAccessors& kept) {
    described.mode = kept.mode.value_or(described.primitive->mode());
    if (described.has_streams) {
        extensions_.insert(geometry_extension);
    }
    if (!described.coded.empty()) {
        extensions_.insert(codec_extension);
    }
    for (auto& [name, accessor] : accessors) {
        if (accessor.members.empty() && is_quantized(name, accessor.format)) {
            extensions_.insert(quantization_extension);
        }
        const auto old = kept.by_stream.find(name);
        if (name == SP_INDICES && kept.mode && old == kept.by_stream.end()) {
            continue;
        }
        const size_t index = old != kept.by_stream.end() ? old->second : accessors_.add(std::move(accessor));
        if (const auto morph = as_target_attribute(name)) {
            described.targets.resize(std::max<size_t>(described.targets.size(), morph->target + 1));
            described.targets[morph->target].emplace_back(morph->attribute, index);
        } else if (name == SP_INDICES) {
            described.indices = index;
        } else {
            described.attributes.emplace_back(name, index);
        }
    }
}

/// All primitives of a mesh must have as many targets as it has weights, and no target may be empty.
void GeometryWriter::fill_targets(size_t mesh) {
    const size_t first = document_.first_primitive(mesh);
    const auto primitives =
        std::span(primitives_).subspan(first, document_.first_primitive(mesh + 1) - first);
    size_t count = array_at(document_.list("meshes")[mesh].get_object(), "weights").size();
    for (const Described& described : primitives) {
        count = std::max(count, described.targets.size());
    }
    for (Described& described : primitives) {
        described.targets.resize(count);
        for (NamedIndices& target : described.targets) {
            if (target.empty()) {
                target.emplace_back("POSITION",
                                    accessors_.add(still_positions(described.primitive->vertex_count())));
            }
        }
    }
}

void GeometryWriter::write_streams(JsonText& out, BufferWriter& buffer, const Described& described) const {
    out.key(geometry_extension).open('{');
    if (!described.coded.empty()) {
        out.key("codec").string(options_.codec->id);
    }
    out.key("streams").open('[');
    std::vector<Stream> streams = streams_to_write(*described.primitive);
    for (size_t i = 0; i < streams.size(); ++i) {
        Stream& stream = streams[i];
        if (stream.name == SP_INDICES) {
            stream = written_indices(*described.primitive);
        }
        StreamPlace place{.is_coded = !described.coded.empty() && described.coded[i]};
        if (const auto morph = as_target_attribute(stream.name)) {
            const NamedIndices& target = described.targets[morph->target];
            const size_t accessor =
                std::ranges::find(target, morph->attribute, &NamedIndices::value_type::first)->second;
            if (accessors_.is_sparse(accessor)) {
                place.accessor = accessor;
            }
        }
        if (const Buffer& bytes = place.is_coded ? described.coded[i] : stream.buffer;
            !place.accessor && bytes.size()) {
            const bool is_uploaded_clusters = stream.name == SP_CLUSTERS && !place.is_coded;
            const bool has_elements = stream.name != SP_CLUSTERS && stream.name != SP_PACKED;
            const size_t element_size = has_elements ? described.primitive->layout(stream).stride : 1;
            place.view =
                buffer.add(bytes, {.alignment = is_uploaded_clusters ? cluster_alignment : view_alignment,
                                   .element_size = place.is_coded ? already_coded : element_size});
        }
        write_stream(out, stream, place);
    }
    out.close(']').close('}');
}

void GeometryWriter::write_primitive(JsonText& out, BufferWriter& buffer, size_t index) const {
    const Described& described = primitives_[index];
    write_indices_by_name(out.open('{').key("attributes"), described.attributes);
    if (described.indices) {
        out.key("indices").integer(*described.indices);
    }
    if (described.mode != SP_TRIANGLES) {
        out.key("mode").integer(described.mode);
    }
    if (!described.targets.empty()) {
        out.key("targets").open('[');
        for (const NamedIndices& target : described.targets) {
            write_indices_by_name(out, target);
        }
        out.close(']');
    }
    const json::object& rest = document_.primitive(index);
    out.members(rest, {"attributes", "indices", "mode", "targets", "extensions", kept_accessors_key});
    if (described.has_streams || rest.contains("extensions")) {
        out.key("extensions").open('{').members(object_at(rest, "extensions"));
        if (described.has_streams) {
            write_streams(out, buffer, described);
        }
        out.close('}');
    }
    out.close('}');
}

void GeometryWriter::write(JsonText& out, BufferWriter& buffer) const {
    if (const json::array& meshes = document_.list("meshes"); !meshes.empty()) {
        out.key("meshes").open('[');
        for (size_t mesh = 0; mesh < meshes.size(); ++mesh) {
            out.open('{').members(meshes[mesh].get_object(), {"primitives"}).key("primitives").open('[');
            for (size_t i = document_.first_primitive(mesh); i < document_.first_primitive(mesh + 1); ++i) {
                write_primitive(out, buffer, i);
            }
            out.close(']').close('}');
        }
        out.close(']');
    }
    if (const json::array& kept = document_.list("accessors"); !kept.empty() || !accessors_.empty()) {
        out.key("accessors").open('[');
        for (const json::value& accessor : kept) {
            out.value(accessor);
        }
        accessors_.write(out, buffer);
        out.close(']');
    }
}

} // namespace scenepress::gltf
