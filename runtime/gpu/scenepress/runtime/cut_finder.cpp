#include "scenepress/runtime/cut_finder.hpp"

#include "scenepress/runtime/pipeline.hpp"

#include <bit>
#include <cstring>
#include <utility>

namespace scenepress::runtime {
namespace {

constexpr uint32_t most_history_words = 1 << 20;

SpList head_of(size_t count) {
    return {{std::max<uint64_t>(divide_up(count, SP_PAGE), 1), 1, 1}, static_cast<uint32_t>(count)};
}

bool walks(uint32_t flags) {
    return !(flags & (SP_FROZEN | SP_TEST_DEPTH));
}

} // namespace

void CutFinder::set_plan(Uploader& uploader, ShaderCache& shaders, const TaskPlan& plan, SpFrame& constants) {
    depth_ = plan.tree_depth();
    if (!has_work()) {
        uploader.keep(std::exchange(lists_, {}));
        for (GpuBuffer* buffer : {&marks_, &seen_, &page_counts_, &history_}) {
            uploader.keep(std::exchange(*buffer, {}));
        }
        return;
    }
    bucket_count_ = static_cast<uint32_t>(plan.buckets().size());
    found_ = depth_ % 2 == 0 ? even : odd;
    chosen_ = found_ == even ? odd : even;
    types_ = plan.level_types();
    create_pipelines(uploader.gpu(), shaders);
    const uint32_t capacity = plan.list_capacity();
    const auto make = [&](GpuBuffer& buffer, VkDeviceSize words) {
        uploader.fit(buffer, words * sizeof(uint32_t));
        return buffer.address;
    };
    for (const List list : {seeds, even, odd}) {
        const size_t tasks = list == seeds ? plan.seeds().size() : capacity;
        constants.lists[list] =
            make(lists_[list], (sizeof(SpList) + tasks * sizeof(SpTask)) / sizeof(uint32_t));
        const SpList head = head_of(list == seeds ? tasks : 0);
        uploader.write(lists_[list].handle, 0, std::as_bytes(std::span(&head, 1)));
    }
    uploader.write(lists_[seeds].handle, sizeof(SpList), std::as_bytes(std::span(plan.seeds())));
    constants.cut = constants.lists[chosen_] + sizeof(SpList);
    constants.list_capacity = capacity;
    constants.marks = make(marks_, capacity);
    constants.seen = make(seen_, capacity);
    constants.list_counts = make(page_counts_, divide_up(capacity, SP_PAGE));
    if (uploader.fit(history_,
                     std::min(std::bit_ceil(capacity * 8), most_history_words) * sizeof(uint32_t))) {
        vkCmdFillBuffer(uploader.commands(), history_.handle, 0, VK_WHOLE_SIZE, 0);
    }
    constants.history = history_.address;
    constants.history_mask = static_cast<uint32_t>(std::bit_floor(history_.size / sizeof(uint32_t))) - 1;
    if (!overflow_.mapped) {
        overflow_ = create_buffer(uploader.gpu(), sizeof(uint32_t), Memory::download);
        std::memset(overflow_.mapped, 0, sizeof(uint32_t));
    }
    constants.overflow = overflow_.address;
}

void CutFinder::create_pipelines(const Gpu& gpu, ShaderCache& shaders) {
    constexpr VkShaderStageFlagBits stage = VK_SHADER_STAGE_COMPUTE_BIT;
    std::vector<PipelineJob> jobs{{&walk_, {stage, "walk.comp"}},
                                  {&spread_, {stage, "spread.comp"}},
                                  {&launch_, {stage, "launch.comp"}}};
    for (const sp_cluster_type* type : types_) {
        jobs.emplace_back(&choose_[type], decoding_shader(stage, "choose.comp", {.clusters = type}));
    }
    create_missing(gpu, shaders, layout_, std::move(jobs));
}

void CutFinder::run(VkCommandBuffer commands, VkPipeline pipeline, const SpPass& pass) const {
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline);
    push(commands, layout_, pass);
    vkCmdDispatchIndirect(commands, lists_[pass.source].handle, 0);
    barrier(commands, work::compute, work::compute | work::indirect);
}

void CutFinder::walk(VkCommandBuffer commands, uint32_t flags) const {
    List source = seeds;
    for (uint32_t step = 1; step <= depth_; ++step) {
        const List target = step % 2 == 0 ? even : odd;
        run(commands, walk_, {.flags = flags, .source = source});
        run(commands, spread_, {.source = source, .target = target});
        source = target;
    }
}

void CutFinder::clear(VkCommandBuffer commands, uint32_t flags) const {
    if (has_work() && !(flags & SP_REPLAY)) {
        vkCmdFillBuffer(commands, history_.handle, 0, VK_WHOLE_SIZE, 0);
    }
    if (has_work() && walks(flags)) {
        vkCmdFillBuffer(commands, overflow_.handle, 0, VK_WHOLE_SIZE, 0);
    }
}

void CutFinder::choose(VkCommandBuffer commands, uint32_t flags) const {
    if (!has_work()) {
        return;
    }
    if (walks(flags)) {
        walk(commands, flags);
    }
    for (uint32_t type = 0; type < types_.size(); ++type) {
        run(commands, choose_.at(types_[type]), {.flags = flags, .level = type, .source = found_});
    }
    run(commands, spread_, {.flags = SP_CHOSEN, .source = found_, .target = chosen_});
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, launch_);
    push(commands, layout_, SpPass{.level = bucket_count_, .source = chosen_});
    vkCmdDispatch(commands, static_cast<uint32_t>(divide_up(bucket_count_, SP_PAGE)), 1, 1);
}

bool CutFinder::has_overflowed() const {
    uint32_t flag = 0;
    if (has_work()) {
        std::memcpy(&flag, overflow_.mapped, sizeof(flag));
    }
    return flag != 0;
}

} // namespace scenepress::runtime
