#pragma once

#include "scenepress/host/node_call.hpp"

namespace scenepress {

/// Reads glTF itself, and any other format through the reader that is registered for its extension.
Scene read_scene(NodeCall& call, const std::filesystem::path& path, const std::filesystem::path& root);

} // namespace scenepress
