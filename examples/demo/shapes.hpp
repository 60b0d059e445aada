#pragma once

#include <glm/glm.hpp>

#include <vector>

namespace demo {

struct Mesh {
    std::vector<glm::vec3> positions;
    std::vector<glm::vec3> normals;
    std::vector<glm::vec4> tangents;
    std::vector<glm::vec2> uvs;
    std::vector<uint32_t> indices;
};

/// The point at `turns` of a full turn on the unit circle about Y.
glm::dvec3 on_circle(double turns);

// In metres with Y up. All but the knot stand on their origin.

/// Flat, with a texture that repeats every two metres.
Mesh pavement(double side);
/// Three steps with sixteen sides.
Mesh steps();
Mesh pedestal();
/// Fluted, on a moulded base and under a square slab.
Mesh column();
/// The ring that the columns carry.
Mesh entablature();
/// Its texture runs one way round the front and is mirrored on the back.
Mesh vase();
Mesh knot();
Mesh gem();

} // namespace demo
