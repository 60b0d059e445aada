#pragma once

#include <scenepress/types/normal_word.hpp>

#include <span>

namespace octahedral {

/// The most by which any direction is from its nearest code, in degrees.
double error_bound(sp::NormalWord word);

/// Writes the nearest code for each normal, which must be close to unit length. `word` has no tangent.
/// Returns the largest error in degrees.
double encode(std::span<const glm::vec3> normals, sp::NormalWord word, std::span<std::byte> words);

} // namespace octahedral
