#pragma once

#include <scenepress/sdk.hpp>

namespace formats {

/// Assimp makes up values for a PLY file that is cut short or has damaged numbers, so this refuses those
/// first. It also names the properties that Assimp will leave out.
void check_ply(const sp::Call& call, std::string_view file);

} // namespace formats
