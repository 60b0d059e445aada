// The options of MTL's texture statements. Assimp drops most, and takes a file's name for a missing number.
#pragma once

#include <scenepress/sdk.hpp>

#include <assimp/scene.h>

namespace formats {

/// Removes indentation, and makes a texture's options look to Assimp like the start of its name.
sp::Buffer plain_mtl(const sp::Buffer& file);

/// Takes those options off the names again, and sets them as properties of the materials.
void apply_texture_options(const sp::Call& call, const aiScene& scene);

} // namespace formats
