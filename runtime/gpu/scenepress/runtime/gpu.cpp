#include "scenepress/runtime/gpu.hpp"

#include "scenepress/runtime/limits.hpp"
#include "scenepress/scene/error.hpp"

#include <vma/vk_mem_alloc.h>

#include <algorithm>
#include <utility>

namespace scenepress::runtime {
namespace {

std::string cause(VkResult result) {
    switch (result) {
    case VK_ERROR_OUT_OF_HOST_MEMORY:
        return "out of memory";
    case VK_ERROR_OUT_OF_DEVICE_MEMORY:
        return "out of GPU memory";
    case VK_ERROR_DEVICE_LOST:
        return "the GPU device was lost; its driver may have been reset";
    case VK_ERROR_INCOMPATIBLE_DRIVER:
        return "no Vulkan driver was found; install your GPU's driver, or Mesa's lavapipe";
    case VK_ERROR_LAYER_NOT_PRESENT:
        return "Vulkan's validation layer is not installed";
    case VK_ERROR_EXTENSION_NOT_PRESENT:
        return "the Vulkan driver lacks an extension";
    case VK_ERROR_FORMAT_NOT_SUPPORTED:
        return "this device cannot use its format in that way";
    default:
        return "Vulkan error " + std::to_string(result);
    }
}

VmaAllocationCreateInfo allocation_for(Memory memory) {
    if (memory == Memory::device) {
        return {.usage = VMA_MEMORY_USAGE_AUTO_PREFER_DEVICE};
    }
    const VmaAllocationCreateFlags access = memory == Memory::upload
                                                ? VMA_ALLOCATION_CREATE_HOST_ACCESS_SEQUENTIAL_WRITE_BIT
                                                : VMA_ALLOCATION_CREATE_HOST_ACCESS_RANDOM_BIT;
    return {.flags = access | VMA_ALLOCATION_CREATE_MAPPED_BIT | VMA_ALLOCATION_CREATE_DEDICATED_MEMORY_BIT,
            .usage = VMA_MEMORY_USAGE_AUTO_PREFER_HOST,
            .requiredFlags = VK_MEMORY_PROPERTY_HOST_COHERENT_BIT};
}

/// Gives a new buffer or image memory from the engine's allocator, which goes back when it is destroyed.
template <class Handle>
Owned<Handle> bind_memory(const Gpu& gpu, Owned<Handle> object, const MemoryRequest& request,
                          VkResult (*bind)(VkDevice, Handle, VkDeviceMemory, VkDeviceSize),
                          std::byte*& mapped, const std::string& action) {
    const MemoryBlock block = gpu.allocate(request);
    check(block.memory ? VK_SUCCESS : VK_ERROR_OUT_OF_DEVICE_MEMORY, action.c_str());
    Handle handle = object;
    Owned<Handle> bound(handle, [object = std::move(object), free = block.free](Handle) mutable {
        object = {};
        if (free) {
            free();
        }
    });
    if (block.offset % request.needs.alignment != 0 || (request.memory != Memory::device && !block.mapped)) {
        throw Error("cannot " + action + ": Gpu::allocate gave a block that is not aligned, or not mapped");
    }
    check(bind(gpu.device, bound, block.memory, block.offset), action.c_str());
    mapped = request.memory == Memory::device ? nullptr : block.mapped;
    return bound;
}

void check_allocator(const Gpu& gpu) {
    if (!gpu.allocator) {
        throw Error("a Gpu needs either `allocator` or `allocate`");
    }
}

GpuBuffer allocate_buffer(const Gpu& gpu, const VkBufferCreateInfo& info, Memory memory,
                          const std::string& action) {
    constexpr VkDeviceSize alignment = 128;
    GpuBuffer result{.size = info.size};
    if (gpu.allocate) {
        Owned<VkBuffer> buffer = create(gpu.device, info, vkCreateBuffer, vkDestroyBuffer);
        MemoryRequest request{.memory = memory};
        vkGetBufferMemoryRequirements(gpu.device, buffer, &request.needs);
        request.needs.alignment = std::max(request.needs.alignment, alignment);
        result.handle =
            bind_memory(gpu, std::move(buffer), request, vkBindBufferMemory, result.mapped, action);
        return result;
    }
    check_allocator(gpu);
    const VmaAllocationCreateInfo wish = allocation_for(memory);
    VkBuffer buffer{};
    VmaAllocation allocation{};
    VmaAllocationInfo made{};
    check(vmaCreateBufferWithAlignment(gpu.allocator, &info, &wish, alignment, &buffer, &allocation, &made),
          action.c_str());
    result.handle = {buffer, [allocator = gpu.allocator, allocation](VkBuffer old) {
                         vmaDestroyBuffer(allocator, old, allocation);
                     }};
    result.mapped = static_cast<std::byte*>(made.pMappedData);
    return result;
}

GpuImage allocate_image(const Gpu& gpu, const VkImageCreateInfo& info, const std::string& action) {
    if (gpu.allocate) {
        Owned<VkImage> image = create(gpu.device, info, vkCreateImage, vkDestroyImage);
        MemoryRequest request{.is_image = true};
        vkGetImageMemoryRequirements(gpu.device, image, &request.needs);
        std::byte* unused = nullptr;
        return {.handle = bind_memory(gpu, std::move(image), request, vkBindImageMemory, unused, action),
                .bytes = request.needs.size};
    }
    check_allocator(gpu);
    const VmaAllocationCreateInfo wish = allocation_for(Memory::device);
    VkImage image{};
    VmaAllocation allocation{};
    VmaAllocationInfo made{};
    check(vmaCreateImage(gpu.allocator, &info, &wish, &image, &allocation, &made), action.c_str());
    return {.handle = {image, [allocator = gpu.allocator,
                               allocation](VkImage old) { vmaDestroyImage(allocator, old, allocation); }},
            .bytes = made.size};
}

void check_image(const Gpu& gpu, const Limits& limits, const VkImageCreateInfo& info,
                 const std::string& action) {
    VkImageFormatProperties support{};
    check(vkGetPhysicalDeviceImageFormatProperties(gpu.physical_device, info.format, info.imageType,
                                                   info.tiling, info.usage, info.flags, &support),
          action.c_str());
    const VkDeviceImageMemoryRequirements query{.sType = VK_STRUCTURE_TYPE_DEVICE_IMAGE_MEMORY_REQUIREMENTS,
                                                .pCreateInfo = &info};
    VkMemoryRequirements2 needs{.sType = VK_STRUCTURE_TYPE_MEMORY_REQUIREMENTS_2};
    vkGetDeviceImageMemoryRequirements(gpu.device, &query, &needs);
    check_allocation(limits, needs.memoryRequirements.size, action);
}

} // namespace

void check(VkResult result, const char* action) {
    if (result < 0) {
        throw Error(std::string("cannot ") + action + ": " + cause(result));
    }
}

VkPhysicalDeviceProperties device_properties(VkPhysicalDevice device) {
    VkPhysicalDeviceProperties properties{};
    vkGetPhysicalDeviceProperties(device, &properties);
    return properties;
}

GpuBuffer create_buffer(const Gpu& gpu, VkDeviceSize size, Memory memory, VkBufferUsageFlags more_usage,
                        std::span<const uint32_t> families) {
    const std::string action = "allocate a buffer of " + std::to_string(divide_up(size, 1 << 20)) + " MiB";
    check_allocation(limits_of(gpu.physical_device), size, action);
    const VkBufferCreateInfo info{
        .sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
        .size = std::max<VkDeviceSize>(size, 4),
        .usage = VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT |
                 VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT |
                 VK_BUFFER_USAGE_VERTEX_BUFFER_BIT | VK_BUFFER_USAGE_INDEX_BUFFER_BIT |
                 VK_BUFFER_USAGE_INDIRECT_BUFFER_BIT | VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT | more_usage,
        .sharingMode = families.size() > 1 ? VK_SHARING_MODE_CONCURRENT : VK_SHARING_MODE_EXCLUSIVE,
        .queueFamilyIndexCount = static_cast<uint32_t>(families.size()),
        .pQueueFamilyIndices = families.data()};
    GpuBuffer buffer = allocate_buffer(gpu, info, memory, action);
    const VkBufferDeviceAddressInfo query{.sType = VK_STRUCTURE_TYPE_BUFFER_DEVICE_ADDRESS_INFO,
                                          .buffer = buffer.handle};
    buffer.address = vkGetBufferDeviceAddress(gpu.device, &query);
    return buffer;
}

GpuImage create_image(const Gpu& gpu, VkExtent2D size, VkFormat format, VkImageUsageFlags usage,
                      uint32_t levels) {
    const std::string action =
        "allocate an image of " + std::to_string(size.width) + "x" + std::to_string(size.height);
    const Limits limits = limits_of(gpu.physical_device);
    uint32_t limit = limits.core.maxImageDimension2D;
    if (usage & (VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT)) {
        limit = std::min({limit, limits.core.maxFramebufferWidth, limits.core.maxFramebufferHeight});
    }
    if (std::min(size.width, size.height) == 0 || std::max(size.width, size.height) > limit) {
        throw Error("cannot " + action + ": this device allows sides from 1 to " + std::to_string(limit));
    }
    const VkImageCreateInfo info{.sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                                 .imageType = VK_IMAGE_TYPE_2D,
                                 .format = format,
                                 .extent = {size.width, size.height, 1},
                                 .mipLevels = levels,
                                 .arrayLayers = 1,
                                 .samples = VK_SAMPLE_COUNT_1_BIT,
                                 .usage = usage};
    check_image(gpu, limits, info, action);
    GpuImage image = allocate_image(gpu, info, action);
    image.aspect = format == VK_FORMAT_D32_SFLOAT ? VK_IMAGE_ASPECT_DEPTH_BIT : VK_IMAGE_ASPECT_COLOR_BIT;
    const VkImageViewCreateInfo view{.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
                                     .image = image.handle,
                                     .viewType = VK_IMAGE_VIEW_TYPE_2D,
                                     .format = format,
                                     .subresourceRange = {image.aspect, 0, levels, 0, 1}};
    image.view = create(gpu.device, view, vkCreateImageView, vkDestroyImageView);
    return image;
}

void update_buffer(VkCommandBuffer commands, const GpuBuffer& buffer, VkDeviceSize offset,
                   std::span<const std::byte> bytes) {
    constexpr size_t most = 65536;
    for (size_t done = 0; done < bytes.size(); done += most) {
        vkCmdUpdateBuffer(commands, buffer.handle, offset + done, std::min(most, bytes.size() - done),
                          &bytes[done]);
    }
}

Commands::Commands(VkDevice device, uint32_t queue_family)
    : device_(device),
      pool_(create(device,
                   VkCommandPoolCreateInfo{.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                           .queueFamilyIndex = queue_family},
                   vkCreateCommandPool, vkDestroyCommandPool)),
      fence_(create(device, VkFenceCreateInfo{.sType = VK_STRUCTURE_TYPE_FENCE_CREATE_INFO}, vkCreateFence,
                    vkDestroyFence)) {
    const VkCommandBufferAllocateInfo info{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                           .commandPool = pool_,
                                           .commandBufferCount = 1};
    check(vkAllocateCommandBuffers(device, &info, &buffer_), "allocate a command buffer");
}

Commands::~Commands() {
    if (VkFence fence = fence_; pending_) {
        vkWaitForFences(device_, 1, &fence, VK_TRUE, UINT64_MAX);
    }
}

VkCommandBuffer Commands::begin() {
    wait();
    check(vkResetCommandPool(device_, pool_, 0), "reset a command buffer");
    const VkCommandBufferBeginInfo info{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
                                        .flags = VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT};
    check(vkBeginCommandBuffer(buffer_, &info), "begin a command buffer");
    return buffer_;
}

void Commands::submit(VkQueue queue, std::span<const VkSemaphoreSubmitInfo> waits,
                      std::span<const VkSemaphoreSubmitInfo> signals) {
    if (!queue) {
        throw Error("this call submits and waits, and so needs Gpu::queue");
    }
    check(vkEndCommandBuffer(buffer_), "record commands");
    const VkCommandBufferSubmitInfo buffer{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_SUBMIT_INFO,
                                           .commandBuffer = buffer_};
    const VkSubmitInfo2 info{.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO_2,
                             .waitSemaphoreInfoCount = static_cast<uint32_t>(waits.size()),
                             .pWaitSemaphoreInfos = waits.data(),
                             .commandBufferInfoCount = 1,
                             .pCommandBufferInfos = &buffer,
                             .signalSemaphoreInfoCount = static_cast<uint32_t>(signals.size()),
                             .pSignalSemaphoreInfos = signals.data()};
    check(vkQueueSubmit2(queue, 1, &info, fence_), "submit work to the GPU");
    pending_ = true;
}

void Commands::wait() {
    if (VkFence fence = fence_; std::exchange(pending_, false)) {
        check(vkWaitForFences(device_, 1, &fence, VK_TRUE, UINT64_MAX), "finish work on the GPU");
        check(vkResetFences(device_, 1, &fence), "reset a fence");
    }
}

void run_now(const Gpu& gpu, const std::function<void(VkCommandBuffer)>& record) {
    Commands commands(gpu.device, gpu.queue_family);
    VkCommandBuffer buffer = commands.begin();
    barrier(buffer);
    record(buffer);
    barrier(buffer);
    commands.submit(gpu.queue);
    commands.wait();
}

std::vector<std::byte> download(const Gpu& gpu, const GpuBuffer& buffer) {
    const GpuBuffer copy = create_buffer(gpu, buffer.size, Memory::download);
    const VkBufferCopy all{.size = buffer.size};
    run_now(gpu, [&](VkCommandBuffer commands) {
        vkCmdCopyBuffer(commands, buffer.handle, copy.handle, 1, &all);
    });
    return {copy.mapped, copy.mapped + copy.size};
}

} // namespace scenepress::runtime
