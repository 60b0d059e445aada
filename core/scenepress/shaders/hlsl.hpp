#pragma once

#include <string>

namespace scenepress {

/// Rewrites text in the language of docs/decoders.md as HLSL that follows prelude.hlsl. It checks nothing.
std::string to_hlsl(std::string_view glsl);

} // namespace scenepress
