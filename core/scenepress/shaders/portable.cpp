#include "scenepress/shaders/portable.hpp"

#include "scenepress/scene/view.hpp"
#include "scenepress/shaders/hlsl.hpp"
#include "scenepress/shaders/shader_text.hpp"
#include "types/gpu_words.hpp"

#include <scenepress/types/gpu_data.hpp>

#include <array>

namespace scenepress {
namespace {

constexpr const char* opening =
    R"(// Decoders of compressed geometry, written by `scenepress shaders`. Before this text, define
//     uint sp_load(uint buffer_number, uint word)
// to give a 32-bit word of the buffer that holds a primitive's GPU data. The functions to call are sp_primitive,
// sp_cluster_count, sp_cluster, sp_bounds, sp_vertex, sp_attribute, sp_triangle and sp_find_triangle.
#define SP_PORTABLE
)";

struct Decoder {
    std::string id;
    std::string name;
};

/// The cases of a switch on `stream.type`. In `call`, `@` stands for a decoder's name.
std::string cases(const std::vector<Decoder>& decoders, std::string_view call) {
    std::string text;
    for (const auto& [id, name] : decoders) {
        text += "    case " + std::to_string(sp::gpu_data::key_of(id)) + "u:\n";
        for (const char letter : call) {
            text += letter == '@' ? name : std::string(1, letter);
        }
        text += '\n';
    }
    return text;
}

std::string chooser(const std::string& signature, const std::string& stream, const std::string& known,
                    const std::string& otherwise) {
    return "\nSP_FN " + signature + " {\n" +
           (stream.empty() ? "" : "    SpStreamAt stream = " + stream + ";\n") +
           "    switch (stream.type) {\n" + known + "    default:\n        break;\n    }\n    return " +
           otherwise + ";\n}\n";
}

std::string cluster_choosers(const std::vector<Decoder>& decoders) {
    const auto one = [&](const char* signature, const std::string& call, const char* listed) {
        return chooser(signature, "sp_stream_at(primitive, 0u)",
                       cases(decoders, "        return @_" + call + ";"), listed);
    };
    return one("SpCluster sp_cluster(SpPrimitive primitive, uint index)",
               "cluster(stream.data, sp_params_of(stream), index)", "sp_listed_cluster(primitive, index)") +
           one("SpBounds sp_bounds(SpPrimitive primitive, uint index)",
               "bounds(stream.data, sp_params_of(stream), index)", "sp_listed_bounds()") +
           one("SpVertex sp_cluster_vertex(SpPrimitive primitive, SpCluster cluster, uint vertex)",
               "vertex(cluster, sp_params_of(stream), vertex)", "sp_listed_vertex(stream, cluster, vertex)") +
           one("uvec3 sp_triangle(SpPrimitive primitive, SpCluster cluster, uint triangle)",
               "triangle(cluster, sp_params_of(stream), triangle)", "sp_listed_triangle(triangle)");
}

std::string storage_chooser(const std::vector<Decoder>& decoders) {
    constexpr std::string_view call = R"(#ifdef @_takes_params
        return @(stream.data, sp_params_of(stream), cluster, vertex, at.grid, sp_widths_of(own), cursor);
#else
        return @(stream.data, cluster, vertex, at.grid, sp_widths_of(own), cursor);
#endif)";
    return chooser("uvec4 sp_next_fields(SpPrimitive primitive, SpStreamAt own, SpCluster cluster, uint "
                   "vertex, SpVertex at, "
                   "SP_INOUT(uint) cursor)",
                   "sp_stream_at(primitive, 1u)", cases(decoders, call), "sp_element_of(own, at.element)");
}

std::string attribute_chooser(const std::vector<Decoder>& decoders) {
    return chooser("vec4 sp_decode(SpStreamAt stream, uvec4 fields, vec4 base)", "",
                   cases(decoders, "        return @(fields, sp_params_of(stream), base);"), "vec4(0.0f)");
}

void check_keys(const std::set<std::string>& ids) {
    std::map<uint32_t, std::string> keys{{sp::gpu_data::key_of(SP_PLAIN), SP_PLAIN}};
    for (const std::string& id : ids) {
        if (const std::string& other = keys.try_emplace(sp::gpu_data::key_of(id), id).first->second;
            other != id) {
            throw Error(std::string("shaders cannot tell the accessor types ")
                            .append(other)
                            .append(" and ")
                            .append(id)
                            .append(" apart; rename one"));
        }
    }
}

} // namespace

std::set<std::string> types_of(const Primitive& primitive) {
    std::set<std::string> ids;
    for (const Stream& stream : primitive.streams()) {
        ids.insert(stream.type);
    }
    return ids;
}

std::string portable_shader(const TypeRegistry& types, const std::set<std::string>& ids,
                            ShaderLanguage language) {
    check_keys(ids);
    ShaderText shader;
    shader.include("decoder.glsl");
    std::set<std::string_view> written;
    std::array<std::vector<Decoder>, std::variant_size_v<AccessorType>> kinds;
    for (const std::string& id : ids) {
        const AccessorType& type = types.all().at(id);
        const auto [glsl, name] =
            std::visit([](const auto& kind) { return std::pair(kind.glsl, kind.glsl_name); }, type);
        if (!glsl) {
            throw Error("the accessor type " + id + " has no GLSL decoder");
        }
        if (written.insert(glsl).second) {
            shader.append(glsl);
        }
        kinds.at(type.index()).push_back({id, name});
    }
    const auto& [attributes, clusters, storage] = kinds;
    shader.include("gpu_streams.glsl");
    shader.text +=
        cluster_choosers(clusters) + storage_chooser(storage) + attribute_chooser(attributes) + '\n';
    shader.include("vertices.glsl");
    if (language == ShaderLanguage::glsl) {
        return opening + shader.text;
    }
    ShaderText prelude;
    prelude.include("prelude.hlsl");
    // glslang converts to this type only implicitly. Other decoders must not come to need it.
    const bool widens = std::ranges::any_of(
        written, [](std::string_view glsl) { return glsl.find("uint64_t") != std::string_view::npos; });
    return opening + prelude.text + (widens ? "uint64_t sp_widen(uint64_t value) { return value; }\n" : "") +
           to_hlsl(shader.text);
}

std::vector<uint32_t> gpu_data_of(const Primitive& primitive) {
    return in_library([&] {
        const sp::types::Geometry geometry = view_of(primitive, Sparsity::expanded);
        std::vector<uint32_t> words(sp::types::write_gpu_words(geometry, nullptr));
        sp::types::write_gpu_words(geometry, words.data());
        return words;
    });
}

} // namespace scenepress
