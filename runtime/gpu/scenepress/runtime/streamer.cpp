#include "scenepress/runtime/streamer.hpp"

#include "scenepress/scene/parallel.hpp"

#include <vma/vk_mem_alloc.h>

#include <cassert>
#include <cstring>
#include <utility>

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

/// Fills in the groups of one primitive, of `groups` for all of `placed`.
void describe_groups(const PlacedLevels& placed, const Tree& tree, const PartSource& source,
                     std::span<Residency::Group> groups) {
    for (const SpLeaf& leaf : placed.leaves_from(placed.group(tree.first_group).first_leaf, tree.leaves)) {
        if (leaf.first > 0 || leaf.group == tree.root_group) {
            continue;
        }
        groups[leaf.group - placed.groups.first].bytes += guess_bytes(source.parts.as<sp_part>()[leaf.part]);
        if (leaf.children != SP_NONE) {
            groups[leaf.children - placed.groups.first].parents.push_back(leaf.group);
        }
    }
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

Parcel Streamer::Owner::read(uint32_t group) const {
    const auto leaves = levels->leaves_from(levels->group(group).first_leaf, levels->group(group).leaf_count);
    return {*source, model, leaves.front().part, leaves.back().part + 1};
}

std::vector<SpLeaf> Streamer::Owner::placed_leaves(uint32_t group, const Parcel& parcel,
                                                   VkDeviceAddress address) const {
    const auto own = levels->leaves_from(levels->group(group).first_leaf, levels->group(group).leaf_count);
    std::vector<SpLeaf> leaves(own.begin(), own.end());
    for (SpLeaf& leaf : leaves) {
        leaf.streams = leaf.count > 0 ? address + parcel.offset_of(leaf.part) : leaf.streams;
    }
    return leaves;
}

Streamer::Streamer(const Gpu& gpu, const Levels& levels, uint64_t pool_bytes)
    : gpu_(gpu), levels_(levels), pool_(create_buffer(gpu_, pool_bytes)), residency_({}, pool_bytes),
      space_(create_space(pool_bytes)), statistics_{.pool_bytes = pool_bytes} {
    for (Slot& slot : slots_) {
        slot.finished = create(gpu_.device, VkEventCreateInfo{.sType = VK_STRUCTURE_TYPE_EVENT_CREATE_INFO},
                               vkCreateEvent, vkDestroyEvent);
        slot.staging = create_buffer(gpu_, bytes_per_frame + bytes_per_frame / 4, Memory::upload);
    }
}

void Streamer::add(Uploader& uploader, const Geometry& geometry,
                   const std::shared_ptr<const PlacedLevels>& placed, const PartSources& sources) {
    make_room_for_wants(uploader, levels_.groups().size / sizeof(SpGroup));
    Owners owners;
    std::vector<Residency::Group> groups(sources.empty() ? 0 : placed->groups.count);
    for (size_t i = 0; i < sources.size(); ++i) {
        if (const Tree& tree = placed->tree(i); sources[i] && !owners.contains(tree.root_group)) {
            owners[tree.root_group] = std::make_shared<Owner>(sources[i], geometry.primitives[i], placed);
            describe_groups(*placed, tree, *sources[i], groups);
        }
    }
    if (owners.empty()) {
        return;
    }
    statistics_.root_bytes +=
        roots_.emplace(placed.get(), load_roots(uploader, owners)).first->second.bytes();
    owners_.merge(owners);
    residency_.replace(placed->groups.first, std::move(groups));
    last_wants_.resize(residency_.size());
    allocations_.resize(residency_.size());
}

void Streamer::remove(Uploader& uploader, const PlacedLevels& placed) {
    auto roots = roots_.extract(&placed);
    if (!roots) {
        return;
    }
    statistics_.root_bytes -= roots.mapped().bytes();
    uploader.keep(std::move(roots.mapped()));
    const uint32_t first = placed.groups.first;
    const uint32_t end = first + placed.groups.count;
    for (uint32_t group = first; group < end; ++group) {
        if (residency_.is_resident(group)) {
            vmaVirtualFree(space_, allocations_[group]);
        }
        last_wants_[group] = 0;
    }
    residency_.replace(first, std::vector<Residency::Group>(placed.groups.count));
    loader_.forget(first, end);
    ready_.erase(ready_.lower_bound(first), ready_.lower_bound(end));
    owners_.erase(owners_.lower_bound(first), owners_.lower_bound(end));
}

// Frames ask for the groups of primitives that are whole in memory too.
void Streamer::make_room_for_wants(Uploader& uploader, size_t groups) {
    if (groups * sizeof(float) <= wants_.size) {
        return;
    }
    for (Slot& slot : slots_) {
        uploader.keep(
            std::exchange(slot.wants, create_buffer(gpu_, groups * sizeof(float), Memory::download)));
        slot.want_count = 0;
    }
    uploader.keep(std::exchange(wants_, uploader.create(groups * sizeof(float))));
    vkCmdFillBuffer(uploader.commands(), wants_.handle, 0, VK_WHOLE_SIZE, 0);
}

Arena Streamer::load_roots(Uploader& uploader, const Owners& owners) const {
    const std::vector<std::pair<uint32_t, std::shared_ptr<const Owner>>> listed(owners.begin(), owners.end());
    std::vector<std::optional<Parcel>> parcels(listed.size());
    parallel_each(listed.size(), [&](size_t i) { parcels[i] = listed[i].second->read(listed[i].first); });
    Arena roots;
    for (const std::optional<Parcel>& parcel : parcels) {
        roots.reserve(parcel->size());
    }
    roots.allocate(gpu_);
    uploader.keep(roots);
    // The tables may still be on their way.
    barrier(uploader.commands(), work::transfer, work::transfer);
    for (size_t i = 0; i < listed.size(); ++i) {
        const auto& [group, owner] = listed[i];
        const GpuRange range = roots.range(i);
        const std::vector<SpLeaf> leaves = owner->placed_leaves(group, *parcels[i], range.address);
        uploader.write(range.buffer, range.offset, parcels[i]->place_at(range.address));
        uploader.write(levels_.leaves().handle, owner->levels->group(group).first_leaf * sizeof(SpLeaf),
                       std::as_bytes(std::span(leaves)));
        uploader.write(levels_.groups().handle, resident_flag_of(group), bytes_in(uint32_t{1}));
    }
    return roots;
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
            std::memcpy(last_wants_.data(), slot.wants.mapped, slot.want_count * sizeof(float));
        }
    }
}

void Streamer::plan() {
    for (auto& [group, parcel] : loader_.take()) {
        residency_.set_bytes(group, parcel.size());
        ready_.emplace(group, std::move(parcel));
    }
    // Frames also ask for groups that are not streamed, or have been removed since.
    for (uint32_t group = 0; group < last_wants_.size(); ++group) {
        last_wants_[group] = residency_.bytes(group) == 0 ? 0 : last_wants_[group];
    }
    residency_.plan(last_wants_);
    std::erase_if(ready_, [&](const auto& entry) { return !residency_.is_kept(entry.first); });
}

void Streamer::request() {
    std::vector<ParcelLoader::Job> jobs;
    uint64_t bytes = 0;
    for (const uint32_t group : residency_.missing()) {
        if (bytes >= bytes_ahead) {
            break;
        }
        if (!residency_.is_resident(group)) {
            bytes += residency_.bytes(group);
            if (!ready_.contains(group)) {
                jobs.push_back({group, [group, owner = owner_of(group)] { return owner->read(group); }});
            }
        }
    }
    statistics_.is_loading = !residency_.missing().empty();
    loader_.request(std::move(jobs));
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
        batch.set_resident(levels_.groups(), *old, false);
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
        const Owner& owner = *owner_of(group);
        batch.add(levels_.leaves(), owner.levels->group(group).first_leaf * sizeof(SpLeaf),
                  owner.placed_leaves(group, parcel, address));
        batch.set_resident(levels_.groups(), group, true);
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
    barrier(commands, work::transfer, work::transfer | work::host);
    vkCmdFillBuffer(commands, wants_.handle, 0, VK_WHOLE_SIZE, 0);
    vkCmdSetEvent(commands, slot.finished, VK_PIPELINE_STAGE_TRANSFER_BIT);
    slot.want_count = last_wants_.size();
    slot.is_pending = true;
    next_slot_ = (next_slot_ + 1) % slots_.size();
}

void Streamer::record(VkCommandBuffer commands) {
    read_finished_slots();
    plan();
    // With too many frames in flight, this one's wants add to the next one's.
    if (Slot& slot = slots_[next_slot_]; !slot.is_pending && !owners_.empty()) {
        barrier(commands, work::geometry, work::transfer);
        install(commands, slot);
        collect_wants(commands, slot);
    }
    request();
}

void Streamer::settle() {
    if (owners_.empty()) {
        return;
    }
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
