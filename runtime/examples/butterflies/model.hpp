// The butterfly: one mesh, and a material with a texture for each kind.
#pragma once

#include "scenepress/host/registry.hpp"
#include "scenepress/scene/scene.hpp"

#include <glm/vec3.hpp>

#include <array>

namespace butterflies {

enum class Pattern { veins, bands, eyes, spots };

struct Kind {
    /// Of the wings, in sRGB.
    glm::vec3 color;
    Pattern pattern;
};

inline const std::array<Kind, 8> kinds{{{{1, 0.5, 0.05}, Pattern::veins},
                                        {{0.1, 0.45, 1}, Pattern::spots},
                                        {{1, 0.9, 0.15}, Pattern::bands},
                                        {{0.62, 0.25, 1}, Pattern::eyes},
                                        {{0.1, 0.95, 0.9}, Pattern::veins},
                                        {{0.95, 0.12, 0.1}, Pattern::eyes},
                                        {{0.35, 0.9, 0.15}, Pattern::bands},
                                        {{1, 0.25, 0.7}, Pattern::spots}}};

/// Compressed by the default pipeline. Its wings span x from -0.5 to 0.5, and it faces +z.
scenepress::Scene make_model(const scenepress::Registry& registry);

} // namespace butterflies
