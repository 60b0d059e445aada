// Keeps the parts that frames ask for in a pool of fixed size.
#pragma once

#include "scenepress/runtime/levels.hpp"
#include "scenepress/runtime/parcel_loader.hpp"
#include "scenepress/runtime/residency.hpp"

VK_DEFINE_NON_DISPATCHABLE_HANDLE(VmaVirtualAllocation)
VK_DEFINE_HANDLE(VmaVirtualBlock)

namespace scenepress::runtime {

struct StreamingStatistics {
    uint64_t pool_bytes = 0;
    /// In the pool.
    uint64_t resident_bytes = 0;
    /// Of the roots, which are beside it.
    uint64_t root_bytes = 0;
    /// Since the start.
    uint64_t loaded_bytes = 0;
    uint64_t evicted_bytes = 0;
    /// Whether groups are on their way, so that later frames will look different.
    bool is_loading = false;
    /// Whether the pool cannot hold all that is wanted, so that the picture is coarser than was asked for.
    bool is_short = false;
};

/// Frames mark the groups whose absence would show. Those are read on other threads, and take the place of
/// the least recently wanted. Until then their parents are drawn. All frames must go to one queue, in order,
/// and none may be in flight when the streamer is destroyed.
class Streamer {
public:
    /// `levels` must outlive it.
    Streamer(const Gpu& gpu, const Levels& levels, uint64_t pool_bytes);
    Streamer(const Streamer&) = delete;
    Streamer& operator=(const Streamer&) = delete;

    /// Reads the roots, which stay. `placed` is what the levels made of `geometry` and `sources`. Call it for
    /// all that they add, with sources or without. If it throws, nothing was added.
    void add(Uploader& uploader, const Geometry& geometry, const std::shared_ptr<const PlacedLevels>& placed,
             const PartSources& sources);
    /// Their room in the pool is free at once.
    void remove(Uploader& uploader, const PlacedLevels& placed);

    /// Sets the frame's `wants`.
    void describe(SpFrame& frame) const;

    /// Call it once a frame, after all of its views and outside any render pass. The commands must be
    /// submitted. It waits for neither the GPU nor the file. If a part is damaged, it throws an Error and
    /// records nothing. Its transfers wait for earlier `work::geometry`, and the next `Culler::cull` waits
    /// for them.
    void record(VkCommandBuffer commands);

    /// In place of `record`, once the views have been submitted: loads all that they want and the pool can
    /// hold. Submits to the queue and waits.
    void settle();

    StreamingStatistics statistics() const;

private:
    /// A primitive that has a source.
    struct Owner {
        std::shared_ptr<const PartSource> source;
        GpuPrimitive model;
        std::shared_ptr<const PlacedLevels> levels;

        /// Safe from any thread.
        Parcel read(uint32_t group) const;
        std::vector<SpLeaf> placed_leaves(uint32_t group, const Parcel& parcel,
                                          VkDeviceAddress address) const;
    };
    /// By their last group, which is that of their roots.
    using Owners = std::map<uint32_t, std::shared_ptr<const Owner>>;

    /// What one frame in flight needs.
    struct Slot {
        Owned<VkEvent> finished;
        bool is_pending = false;
        GpuBuffer staging;
        GpuBuffer wants;
        /// How many of those it will have.
        size_t want_count = 0;
    };

    /// A frame's copies from its staging buffer.
    class Batch;

    void make_room_for_wants(Uploader& uploader, size_t groups);
    Arena load_roots(Uploader& uploader, const Owners& owners) const;
    const std::shared_ptr<const Owner>& owner_of(uint32_t group) const {
        return owners_.lower_bound(group)->second;
    }

    void read_finished_slots();
    void plan();
    void request();
    std::optional<VkDeviceSize> allocate(uint32_t group, Batch& batch);
    void install(VkCommandBuffer commands, Slot& slot);
    void collect_wants(VkCommandBuffer commands, Slot& slot);

    Gpu gpu_;
    const Levels& levels_;
    GpuBuffer wants_, pool_;
    std::map<const PlacedLevels*, Arena> roots_;
    Owners owners_;

    /// A group that is not streamed has no bytes here.
    Residency residency_;
    std::vector<float> last_wants_;
    Owned<VmaVirtualBlock> space_;
    std::vector<VmaVirtualAllocation> allocations_;
    /// Read, and not yet in the pool.
    std::map<uint32_t, Parcel> ready_;
    std::array<Slot, 3> slots_;
    size_t next_slot_ = 0;
    StreamingStatistics statistics_;
    ParcelLoader loader_;
};

} // namespace scenepress::runtime
