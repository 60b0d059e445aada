// An engine's allocator that shows what is done with its memory.
#pragma once

#include "scenepress/runtime/table.hpp"

#include <cstring>

namespace scenepress::test {

/// All buffers are cut from one mapped allocation, and spoilt as they are freed.
class Heap {
public:
    static constexpr VkDeviceSize capacity = VkDeviceSize{32} << 20;

    explicit Heap(const runtime::Gpu& device) : device_(device) {
        runtime::Gpu raw = device;
        raw.allocate = [this](const runtime::MemoryRequest& request) {
            return all_ = dedicated(request, true);
        };
        whole_ = create_buffer(raw, capacity, runtime::Memory::upload);
        runs_.take(1);
    }
    Heap(const Heap&) = delete;
    Heap& operator=(const Heap&) = delete;

    /// With this heap, and no queue or VMA.
    runtime::Gpu gpu() {
        return {.instance = device_.instance,
                .physical_device = device_.physical_device,
                .device = device_.device,
                .mesh_shaders = device_.mesh_shaders,
                .allocate = [this](const runtime::MemoryRequest& request) { return allocate(request); }};
    }

    /// Lies over all other buffers, after 256 bytes of its own. The validation layer does not follow buffer
    /// addresses. But a shader that has this as a descriptor counts for it as reading them all.
    const runtime::GpuBuffer& whole() const { return whole_; }
    uint64_t bytes_in_use() const { return in_use_; }
    /// The allocation after so many more fails.
    void fail_after(int64_t count) { allowed_ = count; }

private:
    static constexpr VkDeviceSize unit = 256;

    runtime::MemoryBlock dedicated(const runtime::MemoryRequest& request, bool is_mapped) const {
        const VkFlags wanted = is_mapped ? VK_MEMORY_PROPERTY_HOST_COHERENT_BIT : 0;
        VkPhysicalDeviceMemoryProperties all{};
        vkGetPhysicalDeviceMemoryProperties(device_.physical_device, &all);
        uint32_t type = 0;
        while (!(request.needs.memoryTypeBits >> type & 1) ||
               (all.memoryTypes[type].propertyFlags & wanted) != wanted) {
            ++type;
        }
        const VkMemoryAllocateFlagsInfo flags{.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_FLAGS_INFO,
                                              .flags = VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT};
        const VkMemoryAllocateInfo info{VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, &flags, request.needs.size,
                                        type};
        VkDeviceMemory memory{};
        runtime::check(vkAllocateMemory(device_.device, &info, nullptr, &memory), "allocate");
        void* mapped = nullptr;
        runtime::check(is_mapped ? vkMapMemory(device_.device, memory, 0, VK_WHOLE_SIZE, 0, &mapped)
                                 : VK_SUCCESS,
                       "map");
        return {memory, 0, static_cast<std::byte*>(mapped),
                [device = device_.device, memory] { vkFreeMemory(device, memory, nullptr); }};
    }

    runtime::MemoryBlock allocate(const runtime::MemoryRequest& request) {
        if (allowed_-- == 0) {
            return {};
        }
        if (request.is_image) {
            return dedicated(request, false);
        }
        const runtime::Run run = runs_.take(runtime::divide_up(request.needs.size, unit));
        if (runs_.end() * unit > capacity) {
            runs_.give_back(run);
            return {};
        }
        std::byte* bytes = all_.mapped + run.first * unit;
        in_use_ += run.count * unit;
        return {all_.memory, run.first * unit, bytes, [this, run, bytes] {
                    std::memset(bytes, 0xa5, run.count * unit);
                    in_use_ -= run.count * unit;
                    runs_.give_back(run);
                }};
    }

    runtime::Gpu device_;
    runtime::MemoryBlock all_;
    runtime::GpuBuffer whole_;
    runtime::RunAllocator runs_;
    uint64_t in_use_ = 0;
    int64_t allowed_ = -1;
};

} // namespace scenepress::test
