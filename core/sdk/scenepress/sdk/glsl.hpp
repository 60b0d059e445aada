// Lets C++ compile the decoders. Include this, then a decoder inside namespace sp::glsl.
#pragma once

#include "host.hpp"

#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <glm/packing.hpp>
#include <glm/vec2.hpp>
#include <glm/vec3.hpp>
#include <glm/vec4.hpp>

#include <bit>
#include <cstring>

#define SP_FN inline
#define SP_IN(type) const type&
#define SP_INOUT(type) type&

namespace sp::glsl {

using namespace glm;
using uint = uint32_t;
using SpParams = sp_params;
using SpData = const void*;

inline uint sp_word(SpData data, uint index) {
    uint word = 0;
    std::memcpy(&word, static_cast<const std::byte*>(data) + size_t{index} * sizeof(word), sizeof(word));
    return word;
}

inline SpData sp_advance(SpData data, uint count, uint stride) {
    return static_cast<const std::byte*>(data) + size_t{count} * stride;
}

// glm's forms of these three are portable loops.
inline int bitCount(uint value) {
    return std::popcount(value);
}
inline int findLSB(uint value) {
    return value ? std::countr_zero(value) : -1;
}
inline int findMSB(uint value) {
    return 31 - std::countl_zero(value);
}

#include <scenepress/decoder.glsl>

using AttributeDecoder = vec4 (*)(uvec4, const SpParams&, vec4);

/// An attribute type whose CPU decoder is its GLSL function, compiled as C++.
/// `layout` throws on parameters that the type does not allow.
template <sp_layout (*layout)(const sp_params&), AttributeDecoder decoder>
constexpr sp_attribute_type attribute_type(const char* id, const char* source, const char* name,
                                           const char* base = nullptr) {
    const auto checked_layout = [](const sp_params* params, sp_layout* result) {
        return guard([&] { *result = layout(*params); });
    };
    const auto decode = [](const sp_params* shared_params, const uint32_t (*fields)[4],
                           const float (*bases)[4], size_t count, float (*values)[4]) {
        const sp_params params = *shared_params; // a copy cannot alias the values
        for (size_t i = 0; i < count; ++i) {
            const vec4 value = decoder(std::bit_cast<uvec4>(fields[i]), params,
                                       bases ? std::bit_cast<vec4>(bases[i]) : vec4(0.0f));
            std::memcpy(values[i], &value, sizeof(value));
        }
    };
    return {sizeof(sp_attribute_type), id, source, name, base, checked_layout, nullptr, decode};
}

} // namespace sp::glsl
