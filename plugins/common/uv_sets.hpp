#pragma once

#include <scenepress/sdk/scene.hpp>

#include <charconv>

namespace common {

/// The n of TEXCOORD_n. Nothing for any other stream.
inline std::optional<uint32_t> uv_set(std::string_view name) {
    constexpr std::string_view prefix = "TEXCOORD_";
    uint32_t set = 0;
    const bool is_uv =
        name.starts_with(prefix) &&
        std::from_chars(name.data() + prefix.size(), name.data() + name.size(), set).ec == std::errc();
    return is_uv ? std::optional(set) : std::nullopt;
}

/// The most by which materials magnify an error in the set. Never zero, so that a bound may be divided by it.
inline double uv_scale(const sp::SceneView& scene, size_t primitive, uint32_t set) {
    const double scale = scene.uv_scale(primitive, set);
    return scale > 0 ? scale : 1;
}

} // namespace common
