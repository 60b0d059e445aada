// A frame. With occlusion culling it has two passes: the first draws what was visible in the last frame, and
// the second tests everything against that depth and draws what is new. So a wrong guess costs time, never a
// pixel. After Haar and Aaltonen, "GPU-Driven Rendering Pipelines", 2015.
#include "scenepress/runtime/renderer.hpp"

#include "scenepress/runtime/pipeline.hpp"
#include "scenepress/scene/error.hpp"

#include <algorithm>

namespace scenepress::runtime {
namespace {

constexpr VkImageLayout drawing = VK_IMAGE_LAYOUT_ATTACHMENT_OPTIMAL;
constexpr VkImageLayout reading = VK_IMAGE_LAYOUT_READ_ONLY_OPTIMAL;
constexpr VkClearValue zeros{};
constexpr Work attachments = work::color | work::depth;

/// A render pass waits for the attachments of those before it.
void begin_pass(VkCommandBuffer commands, VkExtent2D size, std::span<const VkRenderingAttachmentInfo> colors,
                const VkRenderingAttachmentInfo* depth = nullptr) {
    barrier(commands, attachments, attachments);
    begin_rendering(commands, size, colors, depth);
}

/// For an image that passes draw to, and fragment shaders then read.
void start_drawing(VkCommandBuffer commands, const GpuImage& image) {
    transition(commands, image.handle, VK_IMAGE_LAYOUT_UNDEFINED, drawing, image.aspect, work::fragment,
               work::color);
}

void start_reading(VkCommandBuffer commands, const GpuImage& image) {
    transition(commands, image.handle, drawing, reading, image.aspect, work::color, work::fragment);
}

} // namespace

void Renderer::record(VkCommandBuffer commands, const Frame& frame) const {
    check_frame(frame);
    const Culling& culling = frame.culling;
    uint32_t flags =
        (frame.count_triangles ? SP_COUNT : 0) | (is_mirrored(frame.view) ? SP_MIRRORED_VIEW : 0);
    const bool two_passes = culling.view && culling.occlusion && !culling.frozen;
    flags |= (culling.frozen ? SP_FROZEN | SP_REPLAY : 0) | (culling.view ? SP_TEST_VIEW : 0);
    const uint32_t first_flags = two_passes ? flags | SP_REPLAY : flags;
    begin_frame(commands, frame, flags);
    culler_->cull(commands, first_flags, two_passes ? plan_.solid_pages : plan_.tasks.pages());
    draw_solid(commands, frame, first_flags, true);
    identify(commands, first_flags, true);
    if (two_passes) {
        transition(commands, depth_.handle, drawing, reading, depth_.aspect, work::depth, work::compute);
        culler_->build_pyramid(commands);
        transition(commands, depth_.handle, reading, drawing, depth_.aspect, work::compute, work::depth);
        flags |= SP_TEST_DEPTH;
        culler_->cull(commands, flags, plan_.tasks.pages());
        identify(commands, flags, false);
    }
    // Nothing that was drawn in colour may be in front of an identified pixel when it is resolved.
    resolve(commands, frame);
    if (two_passes) {
        draw_solid(commands, frame, flags, false);
    }
    if (has_translucency()) {
        draw_translucent(commands, frame, flags);
    }
    culler_->end_frame(commands, flags);
}

void Renderer::check_frame(const Frame& frame) const {
    if (frame.targets.size() != target_count_) {
        throw Error("Frame::targets must have one image for each of RenderOptions::color_formats");
    }
    const auto needs_instances = [](const Bucket& bucket) {
        return bucket.kind.flags & SP_APPLICATION_INSTANCES;
    };
    if (frame.instances == 0 && std::ranges::any_of(plan_.tasks.buckets(), needs_instances)) {
        throw Error("Frame::instances must give the records that RenderOptions::instances counts");
    }
    if (!(frame.pixel_error >= 0)) {
        throw Error("Frame::pixel_error must not be negative");
    }
    if (frame.instances % 16 != 0) {
        throw Error("Frame::instances must be a multiple of 16");
    }
}

void Renderer::begin_frame(VkCommandBuffer commands, const Frame& frame, uint32_t flags) const {
    SpFrame constants = culler_->constants();
    scene_.describe(constants);
    const auto [right, up, back] = set_view(constants, frame.view);
    // From above the viewer's left shoulder.
    constants.light = {glm::normalize(0.35 * up + 0.6 * back - 0.5 * right + glm::dvec3(0, 0.4, 0)), 0};
    constants.dense_area = dense_area_;
    constants.pixel_error = frame.pixel_error;
    constants.application_instances = frame.instances;
    constants.application_data = frame.application_data;
    culler_->begin_frame(commands, constants, flags);
    // The application may have read the last frame's.
    transition(commands, depth_.handle, VK_IMAGE_LAYOUT_UNDEFINED, drawing, depth_.aspect,
               work::depth | work::fragment | work::compute | work::transfer, work::depth);
    set_.bind(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, layout_);
}

void Renderer::draw_buckets(VkCommandBuffer commands, uint32_t flags, uint32_t kind) const {
    for (uint32_t i = 0; i < bucket_pipelines_.size(); ++i) {
        if ((plan_.tasks.buckets()[i].kind.flags & (SP_TRANSLUCENT_BUCKET | SP_ONLY_DENSE)) == kind) {
            vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, bucket_pipelines_[i]);
            culler_->draw(commands, flags, i);
        }
    }
}

void Renderer::draw_solid(VkCommandBuffer commands, const Frame& frame, uint32_t flags, bool clear) const {
    const glm::vec4 color = frame.background.value_or(glm::vec4(0));
    const VkClearValue background{{{color.r, color.g, color.b, color.a}}};
    std::vector<VkRenderingAttachmentInfo> colors;
    colors.reserve(frame.targets.size());
    for (VkImageView target : frame.targets) {
        colors.push_back(attachment(target, clear && frame.background ? &background : nullptr));
    }
    const VkRenderingAttachmentInfo depth = attachment(depth_.view, clear ? &zeros : nullptr);
    begin_pass(commands, size_, colors, &depth);
    draw_buckets(commands, flags, 0);
    vkCmdEndRendering(commands);
}

void Renderer::identify(VkCommandBuffer commands, uint32_t flags, bool clear) const {
    if (plan_.resolves.empty()) {
        return;
    }
    if (clear) {
        start_drawing(commands, ids_);
    }
    const VkClearValue none{{.uint32 = {SP_NONE, SP_NONE, SP_NONE, SP_NONE}}};
    const VkRenderingAttachmentInfo depth = attachment(depth_.view);
    begin_pass(commands, size_, std::array{attachment(ids_.view, clear ? &none : nullptr)}, &depth);
    draw_buckets(commands, flags, SP_ONLY_DENSE);
    vkCmdEndRendering(commands);
}

void Renderer::resolve(VkCommandBuffer commands, const Frame& frame) const {
    if (plan_.resolves.empty()) {
        return;
    }
    start_reading(commands, ids_);
    begin_pass(commands, size_, std::array{attachment(frame.targets.at(0))});
    for (const auto& [variant, first_task, end_task] : plan_.resolves) {
        vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, pipelines_.at(variant));
        push(commands, layout_, SpPass{.first_task = first_task, .end_task = end_task});
        vkCmdDraw(commands, 3, 1, 0, 0);
    }
    vkCmdEndRendering(commands);
}

void Renderer::draw_translucent(VkCommandBuffer commands, const Frame& frame, uint32_t flags) const {
    start_drawing(commands, color_sum_);
    start_drawing(commands, absorbance_);
    const VkRenderingAttachmentInfo depth = attachment(depth_.view);
    begin_pass(commands, size_,
               std::array{attachment(color_sum_.view, &zeros), attachment(absorbance_.view, &zeros)}, &depth);
    draw_buckets(commands, flags, SP_TRANSLUCENT_BUCKET);
    vkCmdEndRendering(commands);

    start_reading(commands, color_sum_);
    start_reading(commands, absorbance_);
    begin_pass(commands, size_, std::array{attachment(frame.targets.at(0))});
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, composite_);
    vkCmdDraw(commands, 3, 1, 0, 0);
    vkCmdEndRendering(commands);
}

} // namespace scenepress::runtime
