#include "tour.hpp"

#include <glm/trigonometric.hpp>

namespace scenepress::view {

Tour::Tour(const Arguments& arguments, const GpuScene& scene) : arguments_(arguments), box_(scene.box()) {
    if (arguments.copies > 1) {
        build_wall(scene);
    }
}

void Tour::build_wall(const GpuScene& scene) {
    const uint32_t count = arguments_.copies;
    const double aspect = aspect_of(arguments_.size);
    options_.draw_nodes = false;
    const glm::dvec3 step = box_.extent() * 2.1;
    const auto columns = static_cast<uint32_t>(
        std::clamp<double>(std::sqrt(count * aspect * step.y / (step.x + 1e-30)), 1, count));
    std::vector<SpInstance> instances;
    for (size_t mesh = 0; mesh < scene.rig().meshes().size(); ++mesh) {
        const MeshInstances& own = scene.rig().meshes()[mesh];
        options_.instances.push_back(
            {mesh, static_cast<uint32_t>(instances.size()), own.count * count, own.mirrored});
        for (uint32_t i = 0; i < own.count * count; ++i) {
            const glm::uvec2 cell(i % count % columns, i % count / columns);
            SpInstance& instance = instances.emplace_back(scene.pose().instances[own.first + i / count]);
            instance.rows[0].w += static_cast<float>(step.x * cell.x);
            instance.rows[1].w += static_cast<float>(step.y * cell.y);
        }
    }
    box_.high += step * glm::dvec3(columns - 1, divide_up(count, columns) - 1, 0);
    Uploader uploader(scene.gpu());
    copies_ = uploader.upload(instances);
    uploader.finish();
}

Frame Tour::frame_at(const GpuScene& scene, double progress, const Canvas& canvas) const {
    Arguments moved = arguments_;
    moved.angles.yaw += 360 * progress;
    if (arguments_.copies > 1) {
        moved.angles = {10 * std::sin(glm::radians(360 * progress)), 0};
    }
    return {.view = choose_camera(moved, scene, box_).view(aspect_of(arguments_.size)),
            .targets = {canvas.image().view},
            .pixel_error = arguments_.pixel_error,
            .instances = copies_.address};
}

} // namespace scenepress::view
