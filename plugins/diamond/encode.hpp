#pragma once

#include <scenepress/types/normal_word.hpp>

#include <span>

namespace diamond {

struct Normals {
    std::span<const std::byte> words;
    sp::NormalWord word;
    double bound = 0; ///< in degrees
};

struct Outcome {
    double error = 0; ///< the largest, in degrees
    size_t repaired = 0;
    size_t left_handed = 0;

    Outcome operator+(const Outcome& other) const {
        return {std::max(error, other.error), repaired + other.repaired, left_handed + other.left_handed};
    }
};

/// The most by which a direction in the normal's plane is from its nearest code, in degrees.
double error_bound(sp::NormalWord word);

/// An error in the input, in degrees, that this bound has room for at any number of bits.
inline constexpr double rounding_allowance = 0.001;

/// Writes words that hold the normals' codes as they are, and the nearest code for each tangent.
Outcome encode(const Normals& normals, std::span<const glm::vec4> tangents, sp::NormalWord word,
               std::span<std::byte> words);

} // namespace diamond
