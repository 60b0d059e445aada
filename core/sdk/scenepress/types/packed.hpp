// What writers and readers of packed attributes share.
#pragma once

#include "../sdk/glsl.hpp"

namespace sp::glsl {
#include <scenepress/packed.glsl>
#include <scenepress/packed2.glsl>
} // namespace sp::glsl

namespace sp::packed {

inline constexpr const char* type_id = "scenepress.packed/2";
/// What release 0.1.0 wrote.
inline constexpr const char* first_type_id = "scenepress.packed/1";

/// The zeros after the last record, which let a header be read before it is known to be whole.
inline constexpr size_t tail_bytes = 20;

} // namespace sp::packed
