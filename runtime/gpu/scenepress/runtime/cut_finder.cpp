#include "scenepress/runtime/cut_finder.hpp"

#include "scenepress/runtime/pipeline.hpp"

#include <bit>
#include <cstring>

namespace scenepress::runtime {
namespace {

constexpr uint32_t most_history_words = 1 << 20;

SpList head_of(size_t count) {
    return {{std::max<uint64_t>(divide_up(count, SP_PAGE), 1), 1, 1}, static_cast<uint32_t>(count)};
}

} // namespace

CutFinder::CutFinder(const Gpu& gpu, ShaderCache& shaders, const TaskPlan& plan,
                     Owned<VkPipelineLayout> layout, SpFrame& constants)
    : depth_(plan.tree_depth()), bucket_count_(static_cast<uint32_t>(plan.buckets().size())),
      found_(depth_ % 2 == 0 ? even : odd), chosen_(found_ == even ? odd : even), layout_(std::move(layout)) {
    create_pipelines(gpu, shaders, plan);
    const uint32_t capacity = plan.list_capacity();
    const auto make = [&](GpuBuffer& buffer, VkDeviceSize words, Memory memory = Memory::device) {
        return (buffer = create_buffer(gpu, words * sizeof(uint32_t), memory)).address;
    };
    for (const List list : {seeds, even, odd}) {
        const size_t tasks = list == seeds ? plan.seeds().size() : capacity;
        constants.lists[list] =
            make(lists_[list], (sizeof(SpList) + tasks * sizeof(SpTask)) / sizeof(uint32_t));
    }
    constants.cut = constants.lists[chosen_] + sizeof(SpList);
    constants.list_capacity = capacity;
    constants.marks = make(marks_, capacity);
    constants.seen = make(seen_, capacity);
    constants.list_counts = make(page_counts_, divide_up(capacity, SP_PAGE));
    constants.history_mask = std::min(std::bit_ceil(capacity * 8), most_history_words) - 1;
    constants.history = make(history_, constants.history_mask + 1);
    constants.overflow = make(overflow_, 1, Memory::download);

    run_now(gpu, [&](VkCommandBuffer commands) {
        for (const List list : {seeds, even, odd}) {
            const SpList head = head_of(list == seeds ? plan.seeds().size() : 0);
            update_buffer(commands, lists_[list], 0, std::as_bytes(std::span(&head, 1)));
        }
        update_buffer(commands, lists_[seeds], sizeof(SpList), std::as_bytes(std::span(plan.seeds())));
        vkCmdFillBuffer(commands, history_.handle, 0, VK_WHOLE_SIZE, 0);
        vkCmdFillBuffer(commands, overflow_.handle, 0, VK_WHOLE_SIZE, 0);
    });
}

void CutFinder::create_pipelines(const Gpu& gpu, ShaderCache& shaders, const TaskPlan& plan) {
    constexpr VkShaderStageFlagBits stage = VK_SHADER_STAGE_COMPUTE_BIT;
    std::vector<std::pair<Owned<VkPipeline>*, ShaderSource>> jobs{{&walk_, {stage, "walk.comp"}},
                                                                  {&spread_, {stage, "spread.comp"}},
                                                                  {&launch_, {stage, "launch.comp"}}};
    choose_.resize(plan.level_types().size());
    for (size_t i = 0; i < choose_.size(); ++i) {
        jobs.emplace_back(&choose_[i],
                          decoding_shader(stage, "choose.comp", {.clusters = plan.level_types()[i]}));
    }
    parallel_each(jobs.size(), [&](size_t i) {
        *jobs[i].first = create_compute_pipeline(gpu, shaders, layout_, jobs[i].second);
    });
}

void CutFinder::run(VkCommandBuffer commands, VkPipeline pipeline, const SpPass& pass) const {
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline);
    push(commands, layout_, pass);
    vkCmdDispatchIndirect(commands, lists_[pass.source].handle, 0);
    barrier(commands);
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

void CutFinder::choose(VkCommandBuffer commands, uint32_t flags) const {
    if (!(flags & SP_REPLAY)) {
        vkCmdFillBuffer(commands, history_.handle, 0, VK_WHOLE_SIZE, 0);
    }
    const bool walks = !(flags & (SP_FROZEN | SP_TEST_DEPTH));
    if (walks) {
        vkCmdFillBuffer(commands, overflow_.handle, 0, VK_WHOLE_SIZE, 0);
    }
    barrier(commands);
    if (walks) {
        walk(commands, flags);
    }
    for (uint32_t type = 0; type < choose_.size(); ++type) {
        run(commands, choose_[type], {.flags = flags, .level = type, .source = found_});
    }
    run(commands, spread_, {.flags = SP_CHOSEN, .source = found_, .target = chosen_});
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, launch_);
    push(commands, layout_, SpPass{.level = bucket_count_, .source = chosen_});
    vkCmdDispatch(commands, static_cast<uint32_t>(divide_up(bucket_count_, SP_PAGE)), 1, 1);
}

bool CutFinder::has_overflowed() const {
    uint32_t flag = 0;
    std::memcpy(&flag, overflow_.mapped, sizeof(flag));
    return flag != 0;
}

} // namespace scenepress::runtime
