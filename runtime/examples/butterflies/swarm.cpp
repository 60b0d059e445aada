#include "swarm.hpp"

#include "model.hpp"

#include "scenepress/runtime/pipeline.hpp"

namespace butterflies {
namespace {

const char fly_glsl[] = {
#include "fly.comp.inc"
};
const char flap_glsl[] = {
#include "flap.glsl.inc"
};
const char wing_glsl[] = {
#include "wing.frag.inc"
};

// As in fly.comp.
constexpr uint32_t workgroup_size = 128;
constexpr VkDeviceSize state_bytes = 32;

struct Step {
    VkDeviceAddress butterflies;
    VkDeviceAddress instances;
    uint32_t count;
    float radius;
    float time;
    float seconds;
};

/// Any number of butterflies are about as crowded.
float ring_radius(uint32_t count) {
    return std::max(3 * std::cbrt(static_cast<float>(count)), 12.0F);
}

RenderOptions render_options(uint32_t count) {
    return {.fragment_glsl = wing_glsl,
            .draw_nodes = false,
            .instances = {{.mesh = 0, .count = count}},
            .deform_glsl = flap_glsl,
            .deform_reach = 0.55F};
}

} // namespace

Swarm::Swarm(const Device& device, ShaderCache& shaders, const GpuScene& model, uint32_t count,
             VkExtent2D size)
    : gpu_(device.gpu()), count_(count), radius_(ring_radius(count)), canvas_(gpu_, size),
      renderer_(model, shaders, size, render_options(count)),
      state_(create_buffer(gpu_, count * state_bytes)), layout_(create_layout(gpu_.device, sizeof(Step))),
      fly_(create_compute_pipeline(
          gpu_, shaders, layout_,
          {VK_SHADER_STAGE_COMPUTE_BIT, "fly.comp", {{"KINDS", kinds.size()}}, {{"fly.comp", fly_glsl}}})),
      ring_(gpu_, device.compute_queue(), device.compute_family(), count) {
    for (auto& commands : draws_) {
        commands.emplace(gpu_.device, gpu_.queue_family);
    }
}

Camera Swarm::camera(Viewpoint viewpoint) const {
    const bool inside = viewpoint == Viewpoint::inside;
    const glm::dvec3 eye = inside ? glm::dvec3(1.07, 0.18, 0) : glm::dvec3(1.75, 1.75, 0);
    const glm::dvec3 target = inside ? glm::dvec3(0, -0.1, 0.1) : glm::dvec3(0.35, 0, 0);
    return {.eye = eye * double{radius_}, .forward = glm::normalize(target - eye), .field_of_view = 1};
}

const GpuBuffer& Swarm::advance(float seconds, const Camera& camera, bool count_triangles) {
    const InstanceRing::Batch batch = ring_.write([&](VkCommandBuffer commands, const GpuBuffer& records) {
        vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, fly_);
        push(commands, layout_,
             Step{state_.address, records.address, count_, radius_, static_cast<float>(time_), seconds});
        const auto [columns, rows] = workgroup_grid(divide_up(count_, workgroup_size));
        vkCmdDispatch(commands, columns, rows, 1);
    });
    time_ += seconds;

    Commands& draw = *draws_[frame_++ % draws_.size()];
    renderer_.record(draw.begin(), {.view = camera.view(aspect()),
                                    .targets = {canvas_.image().view},
                                    .background = glm::vec4(0.008, 0.011, 0.022, 1),
                                    .culling = {.occlusion = false},
                                    .count_triangles = count_triangles,
                                    .instances = batch.records.address});
    draw.submit(gpu_.queue, {&batch.written, 1}, {&batch.drawn, 1});
    return batch.records;
}

void Swarm::finish() {
    for (auto& commands : draws_) {
        commands->wait();
    }
}

} // namespace butterflies
