#pragma once

#include <scenepress/types/dgf.hpp>
#include <scenepress/types/normal_word.hpp>
#include <scenepress/types/uv.hpp>

#include <string_view>

namespace scenepress::gltf {

struct GctWord {
    std::string_view name;
    sp::NormalWord word;
    double meshconv_degrees; ///< its encoder truncates, and errs by up to this much
};

inline constexpr GctWord gct_words[] = {
    {"N31", sp::n31, 0.3}, {"N21T11", sp::n21t11, 0.6}, {"N20T11B1", sp::n20t11b1, 0.8}};
inline constexpr double meshconv_tangent_degrees = 1;

/// The types with 16 bits for each component.
struct GctShort {
    std::string_view name;
    std::string_view type;
    uint32_t component_type;
};

inline constexpr GctShort gct_shorts[] = {{"HALF", SP_HALF, SP_UINT16}, {"FIXED", SP_FIXED, SP_INT16}};

struct GctPlain {
    std::string_view name;
    uint32_t component_type;
};

inline constexpr GctPlain gct_plains[] = {{"FLOAT", SP_FLOAT},           {"BYTE", SP_INT8},
                                          {"UNSIGNED_BYTE", SP_UINT8},   {"SHORT", SP_INT16},
                                          {"UNSIGNED SHORT", SP_UINT16}, {"UNSIGNED INT", SP_UINT32}};

} // namespace scenepress::gltf
