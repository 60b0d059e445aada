#pragma once

#include <scenepress/sdk.hpp>

#include <functional>

namespace formats {

/// What a scene is made from.
struct SceneParts {
    std::string json;
    std::vector<sp::Buffer> views;
    std::vector<sp::Primitive> primitives;
};

/// Assimp trusts its input, so a damaged file can make it crash, loop or take all memory. This runs `read` in
/// a fork of the process, with time and memory in proportion to the files that it opens, and turns each of
/// those ends into an error. Where there is no fork, it just calls `read`.
SceneParts read_isolated(const sp::Call& call, const sp::Source& source,
                         const std::function<SceneParts()>& read);

} // namespace formats
