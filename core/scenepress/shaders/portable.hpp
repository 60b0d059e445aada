// Decoders for any engine's shaders, and the data that they read. docs/shaders.md describes both.
#pragma once

#include "scenepress/scene/primitive.hpp"

#include <set>

namespace scenepress {

enum class ShaderLanguage { glsl, hlsl };

/// The types that a primitive's geometry has.
std::set<std::string> types_of(const Primitive& primitive);

/// One text with the decoders of these types. Throws if one has no GLSL.
std::string portable_shader(const TypeRegistry& types, const std::set<std::string>& ids,
                            ShaderLanguage language);

/// What that text reads. The primitive must be valid. Throws if it is not of triangles, or would take 16 GiB.
std::vector<uint32_t> gpu_data_of(const Primitive& primitive);

} // namespace scenepress
