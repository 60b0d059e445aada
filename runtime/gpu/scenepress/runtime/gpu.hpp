// The Vulkan objects that the runtime works with, and the few helpers that all of it uses.
#pragma once

#include "scenepress/runtime/barriers.hpp"

#include <cstddef>
#include <functional>
#include <memory>
#include <span>
#include <vector>

VK_DEFINE_HANDLE(VmaAllocator)
VK_DEFINE_HANDLE(VmaAllocation)

namespace scenepress::runtime {

/// Who writes and who reads: the GPU alone, the host in order and then the GPU, or the GPU and then the host.
enum class Memory { device, upload, download };

struct MemoryRequest {
    VkMemoryRequirements needs{};
    Memory memory = Memory::device;
    /// Of optimal tiling. Otherwise it is a buffer, whose memory must allow device addresses.
    bool is_image = false;
};

struct MemoryBlock {
    /// Null if there is no room.
    VkDeviceMemory memory{};
    VkDeviceSize offset = 0;
    /// The block's first byte, in coherent memory. Not needed for Memory::device.
    std::byte* mapped = nullptr;
    /// Called once, by whichever thread destroys the block's buffer or image.
    std::function<void()> free;
};

/// An engine's own objects, or those of a `Device`. They must outlive everything made with them.
struct Gpu {
    VkInstance instance{};
    VkPhysicalDevice physical_device{};
    /// Vulkan 1.3, with the features of `RequiredFeatures`.
    VkDevice device{};
    /// For graphics and compute. Calls that submit and wait use it, and no other thread may meanwhile. It may
    /// be null if you make none.
    VkQueue queue{};
    uint32_t queue_family = 0;
    /// Made with VMA_ALLOCATOR_CREATE_BUFFER_DEVICE_ADDRESS_BIT. Not needed with `allocate`.
    VmaAllocator allocator{};
    /// Whether the task and mesh shaders of VK_EXT_mesh_shader are enabled.
    bool mesh_shaders = false;
    /// Whether textureCompressionBC is enabled.
    bool bc_textures = false;
    /// An engine's own allocator, from which all memory then comes. It is called only during calls into the
    /// runtime.
    std::function<MemoryBlock(const MemoryRequest&)> allocate;
};

/// Throws an Error that says what could not be done, and why.
void check(VkResult result, const char* action);

/// A handle that is destroyed with its last copy.
template <class Handle>
class Owned {
public:
    Owned() = default;
    template <class Destroy>
    Owned(Handle handle, Destroy destroy) : handle_(handle, std::move(destroy)) {}

    Handle get() const { return handle_.get(); }
    operator Handle() const { return get(); }

private:
    std::shared_ptr<std::remove_pointer_t<Handle>> handle_;
};

/// Calls a vkCreate function, and pairs the result with its vkDestroy function.
template <class Info, class Handle>
Owned<Handle> create(VkDevice device, const Info& info,
                     VkResult (*make)(VkDevice, const Info*, const VkAllocationCallbacks*, Handle*),
                     void (*destroy)(VkDevice, Handle, const VkAllocationCallbacks*)) {
    Handle handle{};
    check(make(device, &info, nullptr, &handle), "create a Vulkan object");
    return {handle, [=](Handle old) { destroy(device, old, nullptr); }};
}

/// The elements of one of Vulkan's count-then-fill queries.
template <class Element, class Query, class... Arguments>
std::vector<Element> enumerate(Query query, Arguments... arguments) {
    uint32_t count = 0;
    query(arguments..., &count, nullptr);
    std::vector<Element> elements(count);
    query(arguments..., &count, elements.data());
    elements.resize(count);
    return elements;
}

VkPhysicalDeviceProperties device_properties(VkPhysicalDevice device);

struct GpuBuffer {
    Owned<VkBuffer> handle;
    VkDeviceAddress address = 0;
    VkDeviceSize size = 0;
    /// Coherent. Null for Memory::device.
    std::byte* mapped = nullptr;
};

/// Usable for transfers, storage, uniforms, vertices, indices and indirect commands, as well as `more_usage`.
/// Name `families` to share it between several queue families.
GpuBuffer create_buffer(const Gpu& gpu, VkDeviceSize size, Memory memory = Memory::device,
                        VkBufferUsageFlags more_usage = 0, std::span<const uint32_t> families = {});

struct GpuImage {
    Owned<VkImage> handle;
    Owned<VkImageView> view;
    VkImageAspectFlags aspect = 0;
    VkDeviceSize bytes = 0;
};

GpuImage create_image(const Gpu& gpu, VkExtent2D size, VkFormat format, VkImageUsageFlags usage,
                      uint32_t levels = 1);

/// Writes any number of bytes, a multiple of 4, from within the command buffer.
void update_buffer(VkCommandBuffer commands, const GpuBuffer& buffer, VkDeviceSize offset,
                   std::span<const std::byte> bytes);

/// A command buffer that is recorded again for each use, with a fence for its last one.
class Commands {
public:
    Commands(VkDevice device, uint32_t queue_family);
    ~Commands();
    Commands(const Commands&) = delete;
    Commands& operator=(const Commands&) = delete;

    /// Waits for the last submission first.
    VkCommandBuffer begin();
    void submit(VkQueue queue, std::span<const VkSemaphoreSubmitInfo> waits = {},
                std::span<const VkSemaphoreSubmitInfo> signals = {});
    void wait();

private:
    VkDevice device_;
    Owned<VkCommandPool> pool_;
    Owned<VkFence> fence_;
    VkCommandBuffer buffer_{};
    bool pending_ = false;
};

/// Records, submits and waits, with barriers before and after.
void run_now(const Gpu& gpu, const std::function<void(VkCommandBuffer)>& record);

/// Copies a buffer back to the host, and waits for it.
std::vector<std::byte> download(const Gpu& gpu, const GpuBuffer& buffer);

constexpr uint64_t divide_up(uint64_t count, uint64_t size) {
    return (count + size - 1) / size;
}

} // namespace scenepress::runtime
