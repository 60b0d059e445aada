#pragma once

#include "scenepress/runtime/canvas.hpp"
#include "scenepress/runtime/device.hpp"
#include "scenepress/runtime/instance_ring.hpp"

namespace butterflies {

using namespace scenepress::runtime;

enum class Viewpoint { inside, outside };

/// Flies the butterflies on one queue while it draws them on another.
class Swarm {
public:
    /// `model` is from `make_model`, and must outlive the swarm.
    Swarm(const Device& device, ShaderCache& shaders, const GpuScene& model, uint32_t count, VkExtent2D size);

    /// From outside, the whole swarm is in view.
    Camera camera(Viewpoint viewpoint) const;

    /// Submits a step of the flight and a frame of it. Waits only for the frame before last. Returns the
    /// frame's SpInstance records.
    const GpuBuffer& advance(float seconds, const Camera& camera, bool count_triangles = false);
    /// Waits for the frames in flight.
    void finish();

    const Canvas& canvas() const { return canvas_; }
    const Renderer& renderer() const { return renderer_; }

private:
    double aspect() const { return static_cast<double>(canvas_.size().width) / canvas_.size().height; }

    Gpu gpu_;
    uint32_t count_;
    float radius_;
    double time_ = 0;
    size_t frame_ = 0;
    Canvas canvas_;
    Renderer renderer_;
    GpuBuffer state_;
    Owned<VkPipelineLayout> layout_;
    Owned<VkPipeline> fly_;
    // These come last: their destructors wait for the work that uses the rest.
    InstanceRing ring_;
    std::array<std::optional<Commands>, InstanceRing::frames_in_flight> draws_;
};

} // namespace butterflies
