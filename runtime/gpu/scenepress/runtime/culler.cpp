#include "scenepress/runtime/culler.hpp"

#include "scenepress/runtime/pipeline.hpp"

#include <cassert>
#include <cmath>
#include <cstring>
#include <utility>

namespace scenepress::runtime {
namespace {

enum Binding : uint32_t { frame_binding, depth_binding };

DescriptorSet create_set(VkDevice device) {
    return {device,
            {{frame_binding, VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, 1, VK_SHADER_STAGE_COMPUTE_BIT},
             {depth_binding, VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, 1, VK_SHADER_STAGE_COMPUTE_BIT}}};
}

/// It keeps the set's layout, which pipelines that are made after a resize still need.
Owned<VkPipelineLayout> create_pass_layout(VkDevice device, const DescriptorSet& set) {
    const Owned<VkPipelineLayout> layout = create_layout(device, sizeof(SpPass), std::array{set.layout()});
    return {layout.get(), [set, layout](VkPipelineLayout) {}};
}

} // namespace

Culler::Culler(const Gpu& gpu, ShaderCache& shaders)
    : gpu_(gpu), shaders_(shaders), draw_mesh_tasks_(reinterpret_cast<PFN_vkCmdDrawMeshTasksIndirectEXT>(
                                        vkGetDeviceProcAddr(gpu.device, "vkCmdDrawMeshTasksIndirectEXT"))),
      sampler_(create_nearest_sampler(gpu.device)), set_(create_set(gpu.device)),
      layout_(create_pass_layout(gpu.device, set_)), frame_(create_buffer(gpu, sizeof(SpFrame))),
      counters_(create_buffer(gpu, sizeof(SpStatistics))),
      statistics_(create_buffer(gpu, sizeof(SpStatistics), Memory::download)), cut_finder_(layout_) {
    const uint32_t subpixel_bits = device_properties(gpu.physical_device).limits.subPixelPrecisionBits;
    constants_.snap = std::ldexp(1.0F, -static_cast<int>(subpixel_bits));
    constants_.statistics = counters_.address;
    std::memset(statistics_.mapped, 0, sizeof(SpStatistics));
    create_pipelines();
}

Culler::Culler(const Gpu& gpu, ShaderCache& shaders, const TaskPlan& plan) : Culler(gpu, shaders) {
    Uploader uploader(gpu);
    set_plan(uploader, plan);
    uploader.finish();
}

void Culler::set_plan(Uploader& uploader, const TaskPlan& plan) {
    buckets_ = plan.buckets();
    page_runs_.clear();
    for (const Bucket& bucket : buckets_) {
        if (bucket.kind.flags & SP_LEVELS) {
            continue;
        }
        if (page_runs_.empty() || page_runs_.back().clusters != bucket.kind.clusters) {
            page_runs_.push_back({bucket.kind.clusters, bucket.first_page});
            cull_.try_emplace(bucket.kind.clusters);
        }
        page_runs_.back().end_page = bucket.end_page;
    }
    create_pipelines();
    // Earlier frames may still use the buffers that stay.
    barrier(uploader.commands(), work::geometry, work::transfer);
    fill_buffers(uploader, plan);
    cut_finder_.set_plan(uploader, shaders_, plan, constants_);
}

void Culler::create_pipelines() {
    constexpr VkShaderStageFlagBits stage = VK_SHADER_STAGE_COMPUTE_BIT;
    std::vector<PipelineJob> jobs{{&compact_, {stage, "compact.comp"}}, {&reduce_, {stage, "pyramid.comp"}}};
    for (auto& [type, pipeline] : cull_) {
        jobs.emplace_back(&pipeline, decoding_shader(stage, "cull.comp", {.clusters = type}));
    }
    create_missing(gpu_, shaders_, layout_, std::move(jobs));
}

void Culler::fill_buffers(Uploader& uploader, const TaskPlan& plan) {
    std::vector<SpBucket> bucket_records;
    bucket_records.reserve(buckets_.size());
    for (const Bucket& bucket : buckets_) {
        const auto& types = plan.level_types();
        const auto type = std::ranges::find(types, bucket.kind.clusters) - types.begin();
        bucket_records.push_back({.first_page = bucket.first_page,
                                  .end_page = bucket.end_page,
                                  .tasks_per_workgroup = bucket.kind.tasks_per_workgroup,
                                  .flags = bucket.kind.flags,
                                  .cluster_type = static_cast<uint32_t>(type)});
    }
    const VkDeviceSize tasks = VkDeviceSize{plan.pages()} * SP_PAGE;
    const auto make = [&](GpuBuffer& buffer, VkDeviceSize bytes) {
        uploader.fit(buffer, bytes);
        return buffer.address;
    };
    const auto upload = [&](GpuBuffer& buffer, const auto& records) {
        const auto bytes = std::as_bytes(std::span(records));
        uploader.fit(buffer, bytes.size());
        uploader.write(buffer.handle, 0, bytes);
        return buffer.address;
    };
    constants_.draws = upload(draws_, plan.draws());
    constants_.task_draws = upload(task_draws_, plan.task_draws());
    constants_.buckets = upload(bucket_records_, bucket_records);
    constants_.commands = upload(commands_, plan.commands());
    constants_.tasks = make(tasks_, tasks * sizeof(SpTask));

    constants_.chosen = make(chosen_, tasks * sizeof(uint32_t));
    constants_.kept = make(kept_, tasks / 8);
    constants_.page_counts = make(page_counts_, plan.pages() * sizeof(uint32_t));
    // Bits that are left from other tasks cost time, never a pixel.
    if (uploader.fit(visible_, tasks * sizeof(uint32_t))) {
        vkCmdFillBuffer(uploader.commands(), visible_.handle, 0, VK_WHOLE_SIZE, 0);
    }
    constants_.visible = visible_.address;
}

void Culler::resize(Uploader& uploader, VkExtent2D size, VkImageView depth) {
    uploader.keep(pyramid_);
    uploader.keep(std::exchange(set_, create_set(gpu_.device)));
    resize(size, depth);
}

void Culler::resize(VkExtent2D size, VkImageView depth) {
    constants_.size = {size.width, size.height};
    uint32_t texels = 0;
    glm::uvec2 level(size.width * 2, size.height * 2);
    for (pyramid_levels_ = 0; pyramid_levels_ == 0 || level != glm::uvec2(1); ++pyramid_levels_) {
        assert(pyramid_levels_ < SP_PYRAMID_LEVELS);
        level = (level + 1U) / 2U;
        constants_.levels[pyramid_levels_] = {texels, level, 0};
        texels += level.x * level.y;
    }
    pyramid_ = create_buffer(gpu_, texels * sizeof(float));
    constants_.pyramid = pyramid_.address;
    set_.write(frame_binding, frame_);
    set_.write(depth_binding, sampler_, depth);
}

void Culler::begin_frame(VkCommandBuffer commands, const SpFrame& frame, uint32_t flags) const {
    assert(pyramid_levels_ > 0 && frame.pyramid == pyramid_.address && frame.draws == draws_.address);
    barrier(commands, work::geometry, work::transfer);
    update_buffer(commands, frame_, 0, std::as_bytes(std::span(&frame, 1)));
    if (flags & SP_COUNT) {
        vkCmdFillBuffer(commands, counters_.handle, 0, VK_WHOLE_SIZE, 0);
    }
}

void Culler::cull(VkCommandBuffer commands, uint32_t flags, uint32_t pages) const {
    barrier(commands, work::geometry, work::transfer | work::compute);
    cut_finder_.clear(commands, flags);
    set_.bind(commands, VK_PIPELINE_BIND_POINT_COMPUTE, layout_);
    for (const auto& [type, first_page, end_page] : page_runs_) {
        if (first_page < pages) {
            vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, cull_.at(type));
            push(commands, layout_, SpPass{.flags = flags, .first_task = first_page * SP_PAGE});
            vkCmdDispatch(commands, std::min(end_page, pages) - first_page, 1, 1);
        }
    }
    barrier(commands, work::transfer | work::compute, work::compute | work::indirect);
    push(commands, layout_, SpPass{.flags = flags});
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, compact_);
    vkCmdDispatch(commands, pages, 1, 1);
    cut_finder_.choose(commands, flags);
    barrier(commands, work::transfer | work::compute, work::draw);
}

void Culler::draw(VkCommandBuffer commands, uint32_t flags, uint32_t bucket, VkPipelineLayout layout) const {
    const auto& [kind, first_draw, draw_count, first_page, end_page] = buckets_[bucket];
    vkCmdSetCullMode(commands, kind.flags & SP_DOUBLE_SIDED ? VK_CULL_MODE_NONE : VK_CULL_MODE_BACK_BIT);
    const bool clockwise = !(kind.flags & SP_MIRRORED) != !(flags & SP_MIRRORED_VIEW);
    vkCmdSetFrontFace(commands, clockwise ? VK_FRONT_FACE_CLOCKWISE : VK_FRONT_FACE_COUNTER_CLOCKWISE);
    push(commands, layout ? layout : layout_.get(),
         SpPass{.flags = flags | kind.flags,
                .bucket = bucket,
                .first_task = first_page * SP_PAGE,
                .first_draw = first_draw});
    if ((kind.flags & SP_INDEXED) && (kind.flags & SP_LEVELS)) {
        vkCmdDrawIndirect(commands, bucket_records_.handle, bucket * sizeof(SpBucket), 1, 0);
    } else if (kind.flags & SP_INDEXED) {
        vkCmdBindIndexBuffer(commands, kind.indices, 0, kind.index_type);
        vkCmdDrawIndexedIndirect(commands, commands_.handle, first_draw * sizeof(SpIndexedCommand),
                                 draw_count, sizeof(SpIndexedCommand));
    } else {
        draw_mesh_tasks_(commands, bucket_records_.handle, bucket * sizeof(SpBucket), 1, 0);
    }
}

void Culler::build_pyramid(VkCommandBuffer commands, uint32_t flags) const {
    set_.bind(commands, VK_PIPELINE_BIND_POINT_COMPUTE, layout_);
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, reduce_);
    for (uint32_t level = 0; level < pyramid_levels_; ++level) {
        if (level > 0) {
            barrier(commands, work::compute, work::compute);
        }
        push(commands, layout_, SpPass{.flags = flags, .level = level});
        const glm::uvec4 workgroups = (constants_.levels[level] + 7U) / 8U;
        vkCmdDispatch(commands, workgroups.y, workgroups.z, 1);
    }
}

void Culler::end_frame(VkCommandBuffer commands, uint32_t flags) const {
    if (flags & SP_COUNT) {
        const VkBufferCopy all{.size = sizeof(SpStatistics)};
        barrier(commands, work::geometry, work::transfer);
        vkCmdCopyBuffer(commands, counters_.handle, statistics_.handle, 1, &all);
    }
    if ((flags & SP_COUNT) || cut_finder_.has_work()) {
        barrier(commands, work::transfer | work::compute, work::host);
    }
}

SpStatistics Culler::statistics() const {
    SpStatistics statistics{};
    std::memcpy(&statistics, statistics_.mapped, sizeof(statistics));
    return statistics;
}

} // namespace scenepress::runtime
