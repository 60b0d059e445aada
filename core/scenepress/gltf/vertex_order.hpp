#pragma once

#include <string_view>

namespace scenepress::gltf {

/// A member that the reader gives to a primitive whose extensions name its vertices or corners by number, and
/// that the writer leaves out. Nodes that work on one primitive pass such a primitive through.
constexpr std::string_view fixed_order_key = "SCENEPRESS_fixed_order";

} // namespace scenepress::gltf
