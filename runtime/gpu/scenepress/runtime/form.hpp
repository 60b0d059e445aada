// What a primitive's shaders depend on, and the GLSL that reads it. Widths, strides and parameters are not
// part of it: shaders find those in the primitive's records.
#pragma once

#include "scenepress/runtime/shader_cache.hpp"
#include "scenepress/scene/primitive.hpp"

namespace scenepress::runtime {

struct AttributeForm {
    std::string name;
    const sp_attribute_type* type = nullptr;
    uint32_t fields = 0;
    uint32_t components = 0;
    /// Plain floats in a buffer of their own.
    bool floats = false;
    /// A bit for each field that is one bit wide.
    uint32_t flag_fields = 0;

    /// By id, not by address, so that drawing order is the same in every run.
    auto key() const {
        return std::tuple(std::string_view(name), std::string_view(type->id), fields, components, floats,
                          flag_fields);
    }
    std::strong_ordering operator<=>(const AttributeForm& other) const { return key() <=> other.key(); }
    bool operator==(const AttributeForm& other) const { return key() == other.key(); }
};

struct Form {
    const sp_cluster_type* clusters = nullptr;
    bool cluster_positions = false;
    /// See sp_cluster_type.features.
    uint32_t cluster_features = UINT32_MAX;
    const sp_storage_type* storage = nullptr;
    /// In stream order, without matrices.
    std::vector<AttributeForm> attributes;

    const AttributeForm* find(std::string_view name) const;
    std::strong_ordering operator<=>(const Form& other) const;
    bool operator==(const Form&) const = default;
};

/// Throws an Error that names a type which the primitive's registry lacks.
Form form_of(const Primitive& primitive);

/// An attribute of a morph target that the runtime applies. The members are those of SpStream.
struct Morph {
    uint32_t target = 0;
    uint32_t moves = 0;
};

std::optional<Morph> morph_of(std::string_view attribute);

/// A GLSL statement that takes an attribute's decoded `value`, and may use its index `stream`. Empty for an
/// attribute that is not wanted.
using AttributeUse = std::function<std::string(const AttributeForm&)>;

/// One of the runtime's shaders that includes streams.glsl, with the decoders for a form.
ShaderSource decoding_shader(VkShaderStageFlagBits stage, std::string main, const Form& form,
                             const AttributeUse& use = {});

} // namespace scenepress::runtime
