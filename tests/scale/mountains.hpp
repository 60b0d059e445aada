// A landscape with detail at every scale, and a flight over it, to show levels of detail and streaming with.
#pragma once

#include "shapes.hpp"

#include <array>

namespace scale {

/// With normals and colours. Neighbouring tiles repeat the vertices of their common border.
Tile mountains(int x, int z);

struct Keyframe {
    float seconds = 0;
    std::array<float, 3> position{};
    /// A unit quaternion, with its real part last.
    std::array<float, 4> rotation{};
};

/// A camera's circle, low over a square of so many tiles each way.
std::vector<Keyframe> flight_over_mountains(float side);

} // namespace scale
