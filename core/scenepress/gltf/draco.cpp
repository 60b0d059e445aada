#include "scenepress/gltf/draco.hpp"

#include "scenepress/gltf/elements.hpp"

#include <draco/compression/decode.h>
#include <draco/core/varint_decoding.h>
#include <draco/metadata/metadata_decoder.h>

namespace scenepress::gltf {
namespace {

/// The points and faces that a stream says it has, for which Draco allocates before it reads any. The fields
/// are those of the Draco Bitstream Specification, version 2.2. Where they are cut short, Draco's own error
/// follows.
uint64_t claimed_elements(draco::DecoderBuffer buffer) {
    struct {
        char magic[5];
        uint8_t major, minor, type, method, low_flags, high_flags;
    } header{};
    constexpr uint8_t has_metadata = 0x80;
    buffer.Decode(&header);
    if (draco::GeometryMetadata metadata; header.high_flags & has_metadata) {
        draco::MetadataDecoder().DecodeGeometryMetadata(&buffer, &metadata);
    }
    uint32_t counts[2]{};
    if (header.major == 2 && header.type == draco::POINT_CLOUD) {
        buffer.Decode(&counts[0]);
    } else if (header.major == 2 && header.minor >= 2) {
        if (uint8_t traversal = 0; header.method == draco::MESH_EDGEBREAKER_ENCODING) {
            buffer.Decode(&traversal);
        }
        draco::DecodeVarint(&counts[0], &buffer);
        draco::DecodeVarint(&counts[1], &buffer);
    }
    return uint64_t{counts[0]} + counts[1];
}

template <class T>
Buffer read_attribute(const draco::PointAttribute& attribute, uint32_t count, uint32_t components) {
    const Array<T> values(size_t{count} * components);
    const bool same_format = attribute.data_type() == draco::DT_FLOAT32 && std::is_same_v<T, float> &&
                             attribute.num_components() == components;
    for (uint32_t i = 0; i < count; ++i) {
        const draco::AttributeValueIndex index = attribute.mapped_index(draco::PointIndex(i));
        T* const element = &values[size_t{i} * components];
        if (index.value() >= attribute.size()) {
            throw Error("its Draco data is damaged");
        }
        if (same_format) {
            std::copy_n(reinterpret_cast<const T*>(attribute.GetAddress(index)), components, element);
        } else if (!attribute.ConvertValue(index, static_cast<int8_t>(components), element)) {
            throw Error("a Draco attribute does not fit its accessor's component type");
        }
    }
    return values.buffer();
}

/// Draco rounds each skin weight by itself, but glTF wants a vertex's weights to add up to 1.
void normalize_weights(Primitive& primitive) {
    constexpr float rounding = 2e-7F;
    std::vector<Stream> sets;
    std::vector<float> sums;
    for (const Stream& stream : primitive.streams()) {
        const sp_format format = plain_format(stream);
        if (stream.name.starts_with("WEIGHTS_") && format.component_type == SP_FLOAT &&
            format.components == 4) {
            sets.push_back(stream);
            sums.resize(stream.count);
            for (size_t i = 0; const float weight : stream.buffer.as<float>()) {
                sums[i++ / 4] += weight;
            }
        }
    }
    for (Stream& set : sets) {
        const Array<float> weights(sums.size() * 4);
        for (size_t i = 0; i < weights.size(); ++i) {
            const float sum = sums[i / 4];
            weights[i] = set.buffer.as<float>()[i] / (sum > 0 && std::abs(sum - 1) > rounding ? sum : 1);
        }
        set.buffer = weights.buffer();
        primitive.set(std::move(set));
    }
}

Stream read_faces(const draco::Mesh& mesh) {
    const Array<uint32_t> indices(size_t{mesh.num_faces()} * 3);
    for (uint32_t i = 0; i < mesh.num_faces(); ++i) {
        std::ranges::transform(mesh.face(draco::FaceIndex(i)), &indices[size_t{i} * 3],
                               [](draco::PointIndex corner) { return corner.value(); });
    }
    return plain_stream(SP_INDICES, {SP_UINT32, 1, 0, 1}, indices.size(), indices.buffer());
}

} // namespace

void read_draco(const Source& source, const json::object& extension, const json::object& attributes,
                Primitive& primitive) {
    const std::string_view bytes = source.view(integer_at(extension, "bufferView")).text();
    draco::DecoderBuffer buffer;
    buffer.Init(bytes.data(), bytes.size());
    source.charge(claimed_elements(buffer) * 12);
    const auto decoded = draco::Decoder().DecodePointCloudFromBuffer(&buffer);
    if (!decoded.ok()) {
        throw Error("its Draco data is damaged: " + decoded.status().error_msg_string());
    }
    const draco::PointCloud& points = *decoded.value();
    for (const auto& member : object_at(extension, "attributes")) {
        const std::string name = member.key();
        const auto* attribute =
            points.GetAttributeByUniqueId(static_cast<uint32_t>(to_integer(member.value(), name)));
        if (!attribute) {
            throw Error("its Draco data lacks " + name);
        }
        const sp_format format = accessor_format(source.accessor(integer_at(attributes, name)));
        const Buffer values = with_component(format.component_type, [&](auto zero) {
            return read_attribute<decltype(zero)>(*attribute, points.num_points(), format.components);
        });
        primitive.set(plain_stream(name, format, points.num_points(), values));
    }
    normalize_weights(primitive);
    if (const auto* mesh = dynamic_cast<const draco::Mesh*>(&points);
        mesh && primitive.mode() == SP_TRIANGLES) {
        primitive.set(read_faces(*mesh));
    }
}

} // namespace scenepress::gltf
