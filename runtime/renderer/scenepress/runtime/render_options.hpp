// The choices that a renderer's shaders and draws depend on.
#pragma once

#include "scenepress/runtime/gpu.hpp"

#include <array>
#include <string>

namespace scenepress::runtime {

enum class DebugView : uint32_t { shaded, meshlets, normals, tangents, handedness, uv, levels };

constexpr std::array debug_view_names{"shaded",     "meshlets", "normals", "tangents",
                                      "handedness", "uv",       "levels"};

/// A mesh to draw for each of a run of SpInstance records in the application's own buffer. Its skin and morph
/// targets are not applied.
struct InstanceRun {
    size_t mesh = 0;
    uint32_t first = 0;
    uint32_t count = 0;
    /// Whether some transforms have negative determinants. Without this, those instances are left out.
    bool may_mirror = false;
};

/// Draws distant opaque clusters from their positions alone, and then decodes their other attributes for each
/// pixel. It is not used with `fragment_glsl`, or for vertices that move.
struct VisibilityPass {
    /// A group of clusters is distant if the rectangle around it has fewer pixels than this for each cluster.
    float max_area = 64;
    /// Fewer clusters, over all instances that share a shader, do not repay a pass over all pixels.
    uint64_t min_clusters = 65536;
};

struct RenderOptions {
    /// Of the attachments that frames are drawn to. Translucent surfaces go to the first alone. With none,
    /// only depth is drawn.
    std::vector<VkFormat> color_formats{VK_FORMAT_R8G8B8A8_SRGB};
    DebugView view = DebugView::shaded;
    /// Replaces shade.frag, which shows how to write one. It also gets `inputs.instance`.
    std::string fragment_glsl;
    /// Becomes descriptor set 1 of `Renderer::layout`, for the application's shaders.
    VkDescriptorSetLayout application_set{};
    VisibilityPass visibility;

    /// See the constructor of TaskPlan.
    uint32_t most_leaves = 1 << 20;

    bool draw_nodes = true;
    std::vector<InstanceRun> instances;
    /// Replaces deform.glsl for those instances.
    std::string deform_glsl;
    /// The farthest that it moves a vertex, in the mesh's units, for culling to allow for.
    float deform_reach = 0;
};

} // namespace scenepress::runtime
