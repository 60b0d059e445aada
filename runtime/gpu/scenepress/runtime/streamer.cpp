#include "scenepress/runtime/streamer.hpp"

#include "scenepress/scene/parallel.hpp"

#include <vma/vk_mem_alloc.h>

#include <cassert>
#include <cstring>

namespace scenepress::runtime {
namespace {

/// The most that a frame copies, unless one group is larger.
constexpr size_t bytes_per_frame = size_t{2} << 20;
/// The most that is read ahead of the pool.
constexpr size_t bytes_ahead = 4 * bytes_per_frame;

/// Until a part has been read.
uint64_t guess_bytes(const sp_part& part) {
    return 1024 + uint64_t{part.triangle_count} * 8;
}

Owned<VmaVirtualBlock> create_space(uint64_t bytes) {
    const VmaVirtualBlockCreateInfo info{.size = std::max<uint64_t>(bytes, 1)};
    VmaVirtualBlock block{};
    check(vmaCreateVirtualBlock(&info, &block), "manage the pool");
    return {block, [](VmaVirtualBlock old) {
                vmaClearVirtualBlock(old);
                vmaDestroyVirtualBlock(old);
            }};
}

VkDeviceSize resident_flag_of(uint32_t group) {
    return VkDeviceSize{group} * sizeof(SpGroup) + offsetof(SpGroup, resident);
}

template <class Value>
std::span<const std::byte> bytes_in(const Value& value) {
    return std::as_bytes(std::span(&value, 1));
}

} // namespace

class Streamer::Batch {
public:
    void add(const GpuBuffer& target, VkDeviceSize offset, std::span<const std::byte> bytes) {
        copies_[target.handle].push_back({size_, offset, bytes.size()});
        pieces_.push_back(bytes);
        size_ += bytes.size();
    }

    /// Keeps them until `record`.
    void add(const GpuBuffer& target, VkDeviceSize offset, std::vector<SpLeaf> leaves) {
        add(target, offset, std::as_bytes(std::span(leaves_.emplace_back(std::move(leaves)))));
    }

    void set_resident(const GpuBuffer& groups, uint32_t group, bool is_resident) {
        static constexpr std::array<uint32_t, 2> flags{0, 1};
        add(groups, resident_flag_of(group), bytes_in(flags[is_resident ? 1 : 0]));
    }

    size_t size() const { return size_; }

    void record(const Gpu& gpu, VkCommandBuffer commands, GpuBuffer& staging) const {
        if (staging.size < size_) {
            staging = create_buffer(gpu, size_ + size_ / 4, Memory::upload);
        }
        std::byte* next = staging.mapped;
        for (const std::span<const std::byte> piece : pieces_) {
            next = std::ranges::copy(piece, next).out;
        }
        for (const auto& [target, copies] : copies_) {
            vkCmdCopyBuffer(commands, staging.handle, target, static_cast<uint32_t>(copies.size()),
                            copies.data());
        }
    }

private:
    std::vector<std::span<const std::byte>> pieces_;
    std::deque<std::vector<SpLeaf>> leaves_;
    std::map<VkBuffer, std::vector<VkBufferCopy>> copies_;
    size_t size_ = 0;
};

Streamer::Streamer(Uploader& uploader, const Geometry& geometry, const Levels& levels,
                   const PartSources& sources, uint64_t pool_bytes)
    : gpu_(uploader.gpu()), index_(levels.index()), groups_(levels.groups()), leaves_(levels.leaves()),
      pool_(create_buffer(gpu_, pool_bytes)),
      residency_(describe_groups(geometry, levels, sources), pool_bytes), last_wants_(index_->groups.size()),
      space_(create_space(pool_bytes)), allocations_(index_->groups.size()),
      statistics_{.pool_bytes = pool_bytes}, loader_([this](uint32_t group) { return read(group); }) {
    wants_ = uploader.upload(last_wants_);
    for (Slot& slot : slots_) {
        slot.finished = create(gpu_.device, VkEventCreateInfo{.sType = VK_STRUCTURE_TYPE_EVENT_CREATE_INFO},
                               vkCreateEvent, vkDestroyEvent);
        slot.staging = create_buffer(gpu_, bytes_per_frame + bytes_per_frame / 4, Memory::upload);
        slot.wants = create_buffer(gpu_, wants_.size, Memory::download);
    }
    load_roots(uploader);
}

std::vector<Residency::Group> Streamer::describe_groups(const Geometry& geometry, const Levels& levels,
                                                        const PartSources& sources) {
    assert(index_ && sources.size() == geometry.primitives.size());
    std::vector<Residency::Group> groups(index_->groups.size());
    for (size_t i = 0; i < sources.size(); ++i) {
        const Tree& tree = levels.tree(i);
        if (!sources[i] || !owners_.try_emplace(tree.root_group, sources[i], geometry.primitives[i]).second) {
            continue;
        }
        for (const SpLeaf& leaf :
             std::span(index_->leaves).subspan(index_->groups[tree.first_group].first_leaf, tree.leaves)) {
            if (leaf.first > 0 || leaf.group == tree.root_group) {
                continue;
            }
            groups[leaf.group].bytes += guess_bytes(sources[i]->parts.as<sp_part>()[leaf.part]);
            if (leaf.children != SP_NONE) {
                groups[leaf.children].parents.push_back(leaf.group);
            }
        }
    }
    return groups;
}

void Streamer::load_roots(Uploader& uploader) {
    std::vector<uint32_t> groups;
    groups.reserve(owners_.size());
    for (const auto& [group, owner] : owners_) {
        groups.push_back(group);
    }
    std::vector<std::optional<Parcel>> parcels(groups.size());
    parallel_each(groups.size(), [&](size_t i) { parcels[i] = read(groups[i]); });
    for (const std::optional<Parcel>& parcel : parcels) {
        roots_.reserve(parcel->size());
    }
    roots_.allocate(gpu_);
    for (const GpuBuffer& buffer : roots_.buffers()) {
        uploader.keep(buffer.handle);
    }
    // The tables may still be on their way.
    barrier(uploader.commands());
    for (size_t i = 0; i < groups.size(); ++i) {
        const GpuRange range = roots_.range(i);
        const std::vector<SpLeaf> leaves = placed_leaves(groups[i], *parcels[i], range.address);
        uploader.write(range.buffer, range.offset, parcels[i]->place_at(range.address));
        uploader.write(leaves_.handle, index_->groups[groups[i]].first_leaf * sizeof(SpLeaf),
                       std::as_bytes(std::span(leaves)));
        uploader.write(groups_.handle, resident_flag_of(groups[i]), bytes_in(uint32_t{1}));
    }
    statistics_.root_bytes = roots_.bytes();
}

Parcel Streamer::read(uint32_t group) const {
    const auto& [source, model] = owners_.lower_bound(group)->second;
    const SpGroup& entry = index_->groups[group];
    return {*source, model, index_->leaves[entry.first_leaf].part,
            index_->leaves[entry.first_leaf + entry.leaf_count - 1].part + 1};
}

std::vector<SpLeaf> Streamer::placed_leaves(uint32_t group, const Parcel& parcel,
                                            VkDeviceAddress address) const {
    const auto first = index_->leaves.begin() + index_->groups[group].first_leaf;
    std::vector<SpLeaf> leaves(first, first + index_->groups[group].leaf_count);
    for (SpLeaf& leaf : leaves) {
        leaf.streams = leaf.count > 0 ? address + parcel.offset_of(leaf.part) : leaf.streams;
    }
    return leaves;
}

void Streamer::describe(SpFrame& frame) const {
    frame.wants = wants_.address;
}

void Streamer::read_finished_slots() {
    for (size_t i = 0; i < slots_.size(); ++i) {
        Slot& slot = slots_[(next_slot_ + i) % slots_.size()];
        const VkResult status = slot.is_pending ? vkGetEventStatus(gpu_.device, slot.finished) : VK_NOT_READY;
        check(status, "follow the GPU's frames");
        if (status == VK_EVENT_SET) {
            check(vkResetEvent(gpu_.device, slot.finished), "follow the GPU's frames");
            slot.is_pending = false;
            std::memcpy(last_wants_.data(), slot.wants.mapped, last_wants_.size() * sizeof(float));
        }
    }
}

void Streamer::plan() {
    for (auto& [group, parcel] : loader_.take()) {
        residency_.set_bytes(group, parcel.size());
        ready_.emplace(group, std::move(parcel));
    }
    // Groups of primitives that are whole in memory are asked for too.
    for (size_t group = 0; group < last_wants_.size(); ++group) {
        last_wants_[group] = index_->groups[group].resident != 0 ? 0 : last_wants_[group];
    }
    residency_.plan(last_wants_);
    std::erase_if(ready_, [&](const auto& entry) { return !residency_.is_kept(entry.first); });
}

void Streamer::request() {
    std::vector<uint32_t> groups;
    uint64_t bytes = 0;
    for (const uint32_t group : residency_.missing()) {
        if (bytes >= bytes_ahead) {
            break;
        }
        if (!residency_.is_resident(group)) {
            bytes += residency_.bytes(group);
            if (!ready_.contains(group)) {
                groups.push_back(group);
            }
        }
    }
    statistics_.is_loading = !residency_.missing().empty();
    loader_.request(groups);
}

std::optional<VkDeviceSize> Streamer::allocate(uint32_t group, Batch& batch) {
    const VmaVirtualAllocationCreateInfo wish{.size = residency_.bytes(group),
                                              .flags = VMA_VIRTUAL_ALLOCATION_CREATE_STRATEGY_MIN_MEMORY_BIT};
    VkDeviceSize offset = 0;
    while (vmaVirtualAllocate(space_, &wish, &allocations_[group], &offset) != VK_SUCCESS) {
        const std::optional<uint32_t> old = residency_.evict();
        if (!old) {
            residency_.make_way_for(group);
            return std::nullopt;
        }
        vmaVirtualFree(space_, allocations_[*old]);
        batch.set_resident(groups_, *old, false);
        statistics_.evicted_bytes += residency_.bytes(*old);
    }
    assert(offset % Parcel::alignment == 0);
    return offset;
}

void Streamer::install(VkCommandBuffer commands, Slot& slot) {
    Batch batch;
    for (const uint32_t group : residency_.missing()) {
        const auto found = ready_.find(group);
        if (found == ready_.end() || !residency_.has_parents(group)) {
            continue;
        }
        const std::optional<VkDeviceSize> offset = allocate(group, batch);
        if (!offset) {
            break;
        }
        Parcel& parcel = found->second;
        const VkDeviceAddress address = pool_.address + *offset;
        batch.add(pool_, *offset, parcel.place_at(address));
        batch.add(leaves_, index_->groups[group].first_leaf * sizeof(SpLeaf),
                  placed_leaves(group, parcel, address));
        batch.set_resident(groups_, group, true);
        residency_.enter(group);
        statistics_.loaded_bytes += parcel.size();
        if (batch.size() >= bytes_per_frame) {
            break;
        }
    }
    batch.record(gpu_, commands, slot.staging);
    std::erase_if(ready_, [&](const auto& entry) { return residency_.is_resident(entry.first); });
}

void Streamer::collect_wants(VkCommandBuffer commands, Slot& slot) {
    const VkBufferCopy all{.size = wants_.size};
    vkCmdCopyBuffer(commands, wants_.handle, slot.wants.handle, 1, &all);
    barrier(commands);
    vkCmdFillBuffer(commands, wants_.handle, 0, VK_WHOLE_SIZE, 0);
    barrier(commands);
    vkCmdSetEvent(commands, slot.finished, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT);
    slot.is_pending = true;
    next_slot_ = (next_slot_ + 1) % slots_.size();
}

void Streamer::record(VkCommandBuffer commands) {
    read_finished_slots();
    plan();
    // With too many frames in flight, this one's wants add to the next one's.
    if (Slot& slot = slots_[next_slot_]; !slot.is_pending) {
        barrier(commands);
        install(commands, slot);
        collect_wants(commands, slot);
    }
    request();
}

void Streamer::settle() {
    run_now(gpu_, [](VkCommandBuffer) {});
    read_finished_slots();
    Slot& slot = slots_[next_slot_];
    run_now(gpu_, [&](VkCommandBuffer commands) { collect_wants(commands, slot); });
    read_finished_slots();
    do {
        loader_.wait();
        plan();
        run_now(gpu_, [&](VkCommandBuffer commands) { install(commands, slot); });
        request();
    } while (statistics_.is_loading);
}

StreamingStatistics Streamer::statistics() const {
    StreamingStatistics statistics = statistics_;
    statistics.resident_bytes = residency_.resident_bytes();
    statistics.is_short = residency_.is_short();
    return statistics;
}

} // namespace scenepress::runtime
