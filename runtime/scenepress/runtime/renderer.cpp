// A frame. With occlusion culling it has two passes: the first draws what was visible in the last frame, and
// the second tests everything against that depth and draws what is new. So a wrong guess costs time, never a
// pixel.
#include "scenepress/runtime/renderer.hpp"

#include "scenepress/runtime/pipeline.hpp"
#include "scenepress/scene/error.hpp"

#include <glm/ext/matrix_transform.hpp>

#include <algorithm>
#include <cstring>

namespace scenepress::runtime {
namespace {

constexpr VkImageLayout drawing = VK_IMAGE_LAYOUT_ATTACHMENT_OPTIMAL;
constexpr VkImageLayout reading = VK_IMAGE_LAYOUT_READ_ONLY_OPTIMAL;
constexpr VkClearValue zeros{};

/// Reverses the winding of all that it shows.
bool is_mirrored(const View& view) {
    return glm::determinant(view.projection) * glm::determinant(view.world_to_view) > 0;
}

/// Directions come from clip space, as an engine's view space may have any axes.
void set_view(SpFrame& constants, const View& view) {
    const glm::vec3 origin = glm::inverse(view.world_to_view)[3];
    const glm::dmat4 to_clip = view.projection * glm::translate(view.world_to_view, glm::dvec3(origin));
    const glm::dmat4 from_clip = glm::inverse(to_clip);
    const glm::dvec3 depth_slope(to_clip[0].w, to_clip[1].w, to_clip[2].w);
    const bool orthographic = depth_slope == glm::dvec3(0);
    const glm::dvec3 right = glm::normalize(glm::dvec3(from_clip[0]));
    const glm::dvec3 up = -glm::normalize(glm::dvec3(from_clip[1]));
    const glm::dvec3 back = glm::normalize(orthographic ? glm::dvec3(from_clip[2]) : -depth_slope);
    constants.to_clip = to_clip;
    constants.from_clip = from_clip;
    constants.origin = {origin, 0};
    constants.eye = orthographic ? glm::dvec4(back, 0) : from_clip[2] / from_clip[2].w;
    constants.parity = is_mirrored(view) ? -1 : 1;
    // From above the viewer's left shoulder.
    constants.light = {glm::normalize(0.35 * up + 0.6 * back - 0.5 * right + glm::dvec3(0, 0.4, 0)), 0};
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
    begin_frame(commands, frame);
    cull(commands, first_flags, two_passes ? plan_.solid_pages : plan_.pages);
    draw_solid(commands, frame, first_flags, true);
    identify(commands, first_flags, true);
    if (two_passes) {
        build_pyramid(commands);
        flags |= SP_TEST_DEPTH;
        cull(commands, flags, plan_.pages);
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
    if (frame.count_triangles) {
        const VkBufferCopy all{.size = sizeof(SpStatistics)};
        barrier(commands);
        vkCmdCopyBuffer(commands, counters_.handle, statistics_.handle, 1, &all);
        barrier(commands);
    }
}

SpStatistics Renderer::statistics() const {
    SpStatistics statistics{};
    std::memcpy(&statistics, statistics_.mapped, sizeof(statistics));
    return statistics;
}

void Renderer::check_frame(const Frame& frame) const {
    if (frame.targets.size() != target_count_) {
        throw Error("Frame::targets must have one image for each of RenderOptions::color_formats");
    }
    const auto needs_instances = [](const Bucket& bucket) { return bucket.flags & SP_APPLICATION_INSTANCES; };
    if (frame.instances == 0 && std::ranges::any_of(plan_.buckets, needs_instances)) {
        throw Error("Frame::instances must give the records that RenderOptions::instances counts");
    }
}

void Renderer::begin_frame(VkCommandBuffer commands, const Frame& frame) const {
    SpFrame constants = constants_;
    set_view(constants, frame.view);
    constants.application_instances = frame.instances;
    constants.application_data = frame.application_data;
    barrier(commands);
    update_buffer(commands, frame_, 0, std::as_bytes(std::span(&constants, 1)));
    if (frame.count_triangles) {
        vkCmdFillBuffer(commands, counters_.handle, 0, VK_WHOLE_SIZE, 0);
    }
    transition(commands, depth_.handle, VK_IMAGE_LAYOUT_UNDEFINED, drawing, depth_.aspect);
    for (const auto point : {VK_PIPELINE_BIND_POINT_COMPUTE, VK_PIPELINE_BIND_POINT_GRAPHICS}) {
        vkCmdBindDescriptorSets(commands, point, layout_, 0, 1, &set_, 0, nullptr);
    }
}

void Renderer::cull(VkCommandBuffer commands, uint32_t flags, uint32_t pages) const {
    barrier(commands);
    for (const auto& [type, first_page, end_page] : plan_.page_runs) {
        if (first_page < pages) {
            vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, cullers_.at(type));
            push(commands, layout_, SpPass{.flags = flags, .first_task = first_page * SP_PAGE});
            vkCmdDispatch(commands, std::min(end_page, pages) - first_page, 1, 1);
        }
    }
    barrier(commands);
    push(commands, layout_, SpPass{.flags = flags});
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, compact_);
    vkCmdDispatch(commands, pages, 1, 1);
    barrier(commands);
}

void Renderer::build_pyramid(VkCommandBuffer commands) const {
    transition(commands, depth_.handle, drawing, reading, depth_.aspect);
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, reduce_);
    for (uint32_t level = 0; level < pyramid_levels_; ++level) {
        if (level > 0) {
            barrier(commands);
        }
        push(commands, layout_, SpPass{.level = level});
        const glm::uvec4 workgroups = (constants_.levels[level] + 7U) / 8U;
        vkCmdDispatch(commands, workgroups.y, workgroups.z, 1);
    }
    transition(commands, depth_.handle, reading, drawing, depth_.aspect);
}

void Renderer::draw_buckets(VkCommandBuffer commands, uint32_t flags, uint32_t kind) const {
    for (uint32_t i = 0; i < plan_.buckets.size(); ++i) {
        const Bucket& bucket = plan_.buckets[i];
        if ((bucket.flags & (SP_TRANSLUCENT_BUCKET | SP_ONLY_DENSE)) != kind) {
            continue;
        }
        vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, bucket_pipelines_[i]);
        vkCmdSetCullMode(commands,
                         bucket.flags & SP_DOUBLE_SIDED ? VK_CULL_MODE_NONE : VK_CULL_MODE_BACK_BIT);
        const bool clockwise = !(bucket.flags & SP_MIRRORED) != !(flags & SP_MIRRORED_VIEW);
        vkCmdSetFrontFace(commands, clockwise ? VK_FRONT_FACE_CLOCKWISE : VK_FRONT_FACE_COUNTER_CLOCKWISE);
        push(commands, layout_,
             SpPass{.flags = flags | bucket.flags,
                    .bucket = i,
                    .first_task = plan_.bucket_records[i].first_page * SP_PAGE,
                    .first_draw = bucket.first_draw});
        if (bucket.flags & SP_INDEXED) {
            vkCmdBindIndexBuffer(commands, bucket.indices, 0, bucket.index_type);
            vkCmdDrawIndexedIndirect(commands, commands_.handle, bucket.first_draw * sizeof(SpIndexedCommand),
                                     bucket.draw_count, sizeof(SpIndexedCommand));
        } else {
            draw_mesh_tasks_(commands, buckets_.handle, i * sizeof(SpBucket), 1, 0);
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
    begin_rendering(commands, size_, colors, &depth);
    draw_buckets(commands, flags, 0);
    vkCmdEndRendering(commands);
}

void Renderer::identify(VkCommandBuffer commands, uint32_t flags, bool clear) const {
    if (plan_.resolves.empty()) {
        return;
    }
    barrier(commands);
    if (clear) {
        transition(commands, ids_.handle, VK_IMAGE_LAYOUT_UNDEFINED, drawing);
    }
    const VkClearValue none{{.uint32 = {SP_NONE, SP_NONE, SP_NONE, SP_NONE}}};
    const VkRenderingAttachmentInfo depth = attachment(depth_.view);
    begin_rendering(commands, size_, std::array{attachment(ids_.view, clear ? &none : nullptr)}, &depth);
    draw_buckets(commands, flags, SP_ONLY_DENSE);
    vkCmdEndRendering(commands);
}

void Renderer::resolve(VkCommandBuffer commands, const Frame& frame) const {
    if (plan_.resolves.empty()) {
        return;
    }
    barrier(commands);
    transition(commands, ids_.handle, drawing, reading);
    begin_rendering(commands, size_, std::array{attachment(frame.targets.at(0))});
    for (const auto& [variant, first_task, end_task] : plan_.resolves) {
        vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, pipelines_.at(variant));
        push(commands, layout_, SpPass{.first_task = first_task, .end_task = end_task});
        vkCmdDraw(commands, 3, 1, 0, 0);
    }
    vkCmdEndRendering(commands);
    barrier(commands);
}

void Renderer::draw_translucent(VkCommandBuffer commands, const Frame& frame, uint32_t flags) const {
    const auto change_layouts = [&](VkImageLayout from, VkImageLayout to) {
        barrier(commands);
        transition(commands, color_sum_.handle, from, to);
        transition(commands, absorbance_.handle, from, to);
    };
    change_layouts(VK_IMAGE_LAYOUT_UNDEFINED, drawing);
    const VkRenderingAttachmentInfo depth = attachment(depth_.view);
    begin_rendering(commands, size_,
                    std::array{attachment(color_sum_.view, &zeros), attachment(absorbance_.view, &zeros)},
                    &depth);
    draw_buckets(commands, flags, SP_TRANSLUCENT_BUCKET);
    vkCmdEndRendering(commands);

    change_layouts(drawing, reading);
    begin_rendering(commands, size_, std::array{attachment(frame.targets.at(0))});
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, composite_);
    vkCmdDraw(commands, 3, 1, 0, 0);
    vkCmdEndRendering(commands);
}

} // namespace scenepress::runtime
