#include "scenepress/gltf/elements.hpp"
#include "scenepress/gltf/extensions.hpp"
#include "scenepress/gltf/gct.hpp"
#include "scenepress/gltf/gct_types.hpp"
#include "scenepress/gltf/streams.hpp"
#include "scenepress/gltf/topology.hpp"
#include "scenepress/scene/clusters.hpp"
#include "scenepress/scene/decode.hpp"
#include "scenepress/scene/status.hpp"

#include <cctype>
#include <cmath>

namespace scenepress::gltf {
namespace {

using sp::dgf::Block;

const json::object* extension_of(const Source& source, const json::value& accessor) {
    return find_extension(source.accessor(to_integer(accessor, "accessor")), gct_extension);
}

std::string letters_and_digits(std::string_view name) {
    std::string kept;
    for (const unsigned char c : name) {
        if (std::isalnum(c)) {
            kept += static_cast<char>(std::toupper(c));
        }
    }
    return kept;
}

bool has_type(const json::object& extension, std::string_view name) {
    return letters_and_digits(text_at(extension, "type")) == letters_and_digits(name);
}

template <class Types>
auto find_type(const Types& types, const json::object& extension) {
    const auto* found =
        std::ranges::find_if(types, [&](const auto& type) { return has_type(extension, type.name); });
    return found == std::end(types) ? nullptr : found;
}

/// glTF's tangents have a handedness, and gct takes it to be 1.
void widen_tangents(Primitive& primitive) {
    const Buffer directions = read_floats(primitive, "TANGENT").buffer;
    const Array<glm::vec4> tangents(primitive.vertex_count());
    std::ranges::transform(directions.as<glm::vec3>(), tangents.begin(),
                           [](glm::vec3 t) { return glm::vec4(t, 1); });
    Stream stream = plain_stream("TANGENT", {SP_FLOAT, 4, 0, 1}, tangents.size(), tangents.buffer());
    stream.bound = primitive.get("TANGENT").bound;
    primitive.set(std::move(stream));
}

/// Our files state their bounds. For meshconv's, the type implies one.
double bound_or(const json::object& extension, std::string_view key, double implied) {
    return extension.contains(key) ? read_bound(extension, key) : implied;
}

/// The gap between neighbouring values of a HALF or FIXED stream, where it is widest.
double widest_gap(const Stream& stream) {
    if (stream.type == SP_FIXED) {
        return std::ldexp(1.0, sp::fixed_exponent);
    }
    int exponent = 1;
    for (const uint16_t half : stream.buffer.as<uint16_t>()) {
        exponent = std::max(exponent, half >> 10 & 31);
    }
    return std::ldexp(1.0, exponent - 15 - 10);
}

void convert_attribute(const json::object& extension, Stream stream, Primitive& primitive) {
    const sp_format format = plain_format(stream);
    const GctWord* word = find_type(gct_words, extension);
    if (word && element_size(format) == 4) {
        stream.type = SP_OCTAHEDRAL;
        stream.params = word->word.params();
        stream.bound = stream.name == "TANGENT" ? meshconv_tangent_degrees : word->meshconv_degrees;
    } else if (const GctShort* type = find_type(gct_shorts, extension); type && component_size(format) == 2) {
        stream.type = type->type;
        stream.params = {{format.components}};
        stream.bound = widest_gap(stream);
    } else if (!find_type(gct_plains, extension)) {
        throw Error(stream.name + ": gct's type \"" + std::string(text_at(extension, "type")) +
                    "\" is unknown, or does not fit this accessor");
    }
    stream.bound = bound_or(extension, "bound", stream.bound);
    primitive.set(stream);
    if (word && stream.name == "TANGENT") {
        widen_tangents(primitive);
    } else if (word && stream.name == "NORMAL" && word->word.tangent_bits && !primitive.find("TANGENT")) {
        stream.name = "TANGENT";
        stream.type = SP_DIAMOND;
        stream.bound = bound_or(extension, "tangent_bound", meshconv_tangent_degrees);
        primitive.set(std::move(stream));
    }
}

/// gct's blocks find each corner's attributes through the index list. Ours have their own, in order.
class BlockConverter {
public:
    BlockConverter(const Buffer& bytes, uint64_t count, Primitive& primitive)
        : primitive_(primitive), type_(primitive.types().cluster(sp::dgf::type_id)),
          has_attributes_(primitive.vertex_count() > 0), stream_(sp::dgf::stream_size(count)),
          blocks_(reinterpret_cast<Block*>(stream_.data()), count) {
        std::fill(std::copy_n(bytes.data(), blocks_.size_bytes(), stream_.begin()), stream_.end(),
                  std::byte{});
        params_.words[sp::glsl::sp_dgf_blocks] = static_cast<uint32_t>(count);
        if (has_attributes_) {
            indices_ = read_indices(primitive);
        }
    }

    void convert(const json::object& extension) {
        for (uint32_t i = 0; i < blocks_.size(); ++i) {
            located(place("DGF block", i), [&] { read_block(i); });
        }
        const double bound = bound_or(extension, "bound", largest_step_ / 2);
        primitive_.remove(SP_INDICES);
        if (vertices_agree_) {
            set_clusters(bound);
        } else {
            set_corners(bound);
        }
    }

private:
    static constexpr uint32_t unset = UINT32_MAX;

    void read_block(uint32_t index) {
        const sp_bytes bytes = bytes_of(stream_.buffer());
        check(type_.validate(&params_, bytes, index));
        type_.decode(&params_, bytes, index, &cluster_);
        const sp_cluster_header& header = cluster_.header;
        const size_t first = vertex_sources_.size();
        vertex_sources_.resize(first + header.vertex_count, unset);
        for (uint32_t v = 0; v < header.vertex_count; ++v) {
            positions_.push_back(std::bit_cast<glm::vec3>(cluster_.positions[v]));
        }
        largest_step_ = std::max(largest_step_, sp::glsl::sp_dgf_step(&blocks_[index]));
        const bool has_user_data = sp::glsl::sp_dgf_has_user_data(&blocks_[index]);
        if (has_attributes_) {
            const auto indices = indices_.as<uint32_t>();
            if (!has_user_data || (uint64_t{header.locator} + header.triangle_count) * 3 > indices.size()) {
                throw Error("its user data does not lead into the index list");
            }
            read_corners(indices.subspan(size_t{header.locator} * 3, header.triangle_count * 3), first);
        }
        if (has_user_data) {
            blocks_[index].words[Block::user_data] = static_cast<uint32_t>(first);
        }
        uint32_t* const words = params_.words;
        words[sp::glsl::sp_dgf_vertices] += header.vertex_count;
        words[sp::glsl::sp_dgf_triangles] += header.triangle_count;
        words[sp::glsl::sp_dgf_max_vertices] =
            std::max(words[sp::glsl::sp_dgf_max_vertices], header.vertex_count);
        words[sp::glsl::sp_dgf_max_triangles] =
            std::max(words[sp::glsl::sp_dgf_max_triangles], header.triangle_count);
    }

    void read_corners(std::span<const uint32_t> indices, size_t first_vertex) {
        for (size_t corner = 0; corner < indices.size(); ++corner) {
            const size_t vertex = first_vertex + cluster_.triangles[corner / 3][corner % 3];
            const auto source =
                static_cast<uint32_t>(checked_index(indices[corner], primitive_.vertex_count(), "vertices"));
            vertices_agree_ &= vertex_sources_[vertex] == unset || vertex_sources_[vertex] == source;
            vertex_sources_[vertex] = source;
            corner_sources_.push_back(source);
            corner_vertices_.push_back(static_cast<uint32_t>(vertex));
        }
    }

    void set_clusters(double bound) {
        std::ranges::replace(vertex_sources_, unset, 0U);
        remap(primitive_, vertex_sources_);
        const Bounds box = bounds_of(Buffer::copy_of(positions_), {SP_FLOAT, 3, 0, 1});
        for (size_t axis = 0; axis < 3; ++axis) {
            params_.words[sp::glsl::sp_dgf_min + axis] =
                std::bit_cast<uint32_t>(static_cast<float>(box.min[axis]));
            params_.words[sp::glsl::sp_dgf_max + axis] =
                std::bit_cast<uint32_t>(static_cast<float>(box.max[axis]));
        }
        primitive_.set({SP_CLUSTERS, sp::dgf::type_id, params_, blocks_.size(), stream_.buffer(), 0, bound});
    }

    /// For blocks with a vertex whose corners differ in their attributes.
    void set_corners(double bound) {
        remap(primitive_, corner_sources_);
        const Array<glm::vec3> positions(corner_vertices_.size());
        std::ranges::transform(corner_vertices_, positions.begin(),
                               [&](uint32_t vertex) { return positions_[vertex]; });
        Stream stream = plain_stream("POSITION", {SP_FLOAT, 3, 0, 1}, positions.size(), positions.buffer());
        stream.bound = bound;
        primitive_.set(std::move(stream));
        make_triangle_list(primitive_, SP_TRIANGLES);
    }

    Primitive& primitive_;
    const sp_cluster_type& type_;
    bool has_attributes_;
    Array<std::byte> stream_;
    std::span<Block> blocks_;
    Buffer indices_;
    sp_params params_{};
    sp_cluster cluster_{};
    std::vector<glm::vec3> positions_;
    std::vector<uint32_t> vertex_sources_;
    std::vector<uint32_t> corner_sources_;
    std::vector<uint32_t> corner_vertices_;
    float largest_step_ = 0;
    bool vertices_agree_ = true;
};

} // namespace

bool is_gct(const Source& source, const json::object& attributes) {
    return std::ranges::any_of(
        attributes, [&](const auto& member) { return extension_of(source, member.value()) != nullptr; });
}

const json::object* find_gct_blocks(const Source& source, const json::object& attributes) {
    const json::value* positions = attributes.if_contains("POSITION");
    const json::object* extension = positions ? extension_of(source, *positions) : nullptr;
    return extension && has_type(*extension, "DGF") ? &source.accessor(to_integer(*positions, "POSITION"))
                                                    : nullptr;
}

void convert_from_gct(const Source& source, const json::object& attributes, Primitive& primitive) {
    for (const auto& member : attributes) {
        const json::object* extension = extension_of(source, member.value());
        if (const Stream* stream = primitive.find(member.key()); stream && extension && stream->is_plain()) {
            convert_attribute(*extension, *stream, primitive);
        }
    }
    if (const json::object* accessor = find_gct_blocks(source, attributes)) {
        const json::object& extension = *find_extension(*accessor, gct_extension);
        const Buffer bytes = source.bytes_of(*accessor);
        const uint64_t count = integer_at(extension, "block_count");
        if (count > bytes.size() / sizeof(Block) || count > UINT32_MAX / sp::dgf::max_vertices) {
            throw Error("POSITION's buffer view cannot hold " + std::to_string(count) + " DGF blocks");
        }
        BlockConverter(bytes, count, primitive).convert(extension);
    }
}

} // namespace scenepress::gltf
