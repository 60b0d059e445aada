#include "scenepress/runtime/uploader.hpp"

#include "scenepress/runtime/limits.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

namespace scenepress::runtime {
namespace {

constexpr size_t staging_size = size_t{4} << 20;

/// For an engine's command buffer. Each next one is twice the size.
constexpr size_t first_staging_size = size_t{64} << 10;

} // namespace

Uploader::Uploader(const Gpu& gpu) : gpu_(gpu) {
    check_limits(gpu);
}

Uploader::Uploader(const Gpu& gpu, VkCommandBuffer commands) : Uploader(gpu) {
    submits_ = false;
    recording_ = commands;
}

GpuBuffer Uploader::create(VkDeviceSize size) {
    GpuBuffer buffer = create_buffer(gpu_, size);
    keep(buffer.handle);
    return buffer;
}

bool Uploader::fit(GpuBuffer& buffer, VkDeviceSize size) {
    const bool exists = buffer.handle.get() != nullptr;
    if (exists && size <= buffer.size && buffer.size / 4 <= std::max<VkDeviceSize>(size, 1024)) {
        return false;
    }
    // One that has changed is likely to change again.
    keep(std::exchange(buffer, create(exists ? size + size / 16 * 4 : size)));
    return true;
}

void Uploader::next_staging(VkDeviceSize size) {
    if (submits_) {
        if (used_ > 0) {
            submit();
        }
        return;
    }
    GpuBuffer& staging = batches_[current_].staging;
    const VkDeviceSize usual = std::clamp<VkDeviceSize>(2 * staging.size, first_staging_size, staging_size);
    keep(std::exchange(staging, create_buffer(gpu_, std::max(size, usual), Memory::upload)));
    used_ = 0;
}

VkCommandBuffer Uploader::commands() {
    if (!submits_) {
        return recording_;
    }
    Batch& batch = batches_[current_];
    if (!batch.commands) {
        batch.staging = create_buffer(gpu_, staging_size, Memory::upload);
        batch.commands.emplace(gpu_.device, gpu_.queue_family);
    }
    if (!recording_) {
        recording_ = batch.commands->begin();
    }
    return recording_;
}

VkDeviceSize Uploader::stage(std::span<const std::byte> bytes) {
    const size_t padded = divide_up(bytes.size(), 16) * 16;
    if (used_ + padded > batches_[current_].staging.size) {
        next_staging(padded);
    }
    commands();
    std::byte* target = batches_[current_].staging.mapped + used_;
    std::memcpy(target, bytes.data(), bytes.size());
    std::memset(target + bytes.size(), 0, padded - bytes.size());
    used_ += padded;
    return used_ - padded;
}

void Uploader::write(VkBuffer target, VkDeviceSize offset, std::span<const std::byte> bytes) {
    for (size_t done = 0; done < bytes.size(); done += staging_size) {
        const auto piece = bytes.subspan(done, std::min(staging_size, bytes.size() - done));
        const VkBufferCopy copy{stage(piece), offset + done, divide_up(piece.size(), 4) * 4};
        vkCmdCopyBuffer(recording_, batches_[current_].staging.handle, target, 1, &copy);
    }
}

void Uploader::write(VkImage target, uint32_t level, VkExtent2D size, uint32_t row_height,
                     std::span<const std::byte> bytes) {
    const auto rows = static_cast<uint32_t>(divide_up(size.height, row_height));
    const size_t row_bytes = bytes.size() / rows;
    const auto step = static_cast<uint32_t>(staging_size / row_bytes);
    for (uint32_t row = 0; row < rows; row += step) {
        const uint32_t count = std::min(step, rows - row);
        const uint32_t top = row * row_height;
        const VkBufferImageCopy copy{
            .bufferOffset = stage(bytes.subspan(row * row_bytes, count * row_bytes)),
            .imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, level, 0, 1},
            .imageOffset = {0, static_cast<int32_t>(top), 0},
            .imageExtent = {size.width, std::min(count * row_height, size.height - top), 1}};
        vkCmdCopyBufferToImage(recording_, batches_[current_].staging.handle, target,
                               VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL, 1, &copy);
    }
}

void Uploader::submit() {
    // What reads it next is not known.
    barrier(commands(), work::transfer | work::compute, work::any);
    batches_[current_].commands->submit(gpu_.queue);
    current_ = 1 - current_;
    used_ = 0;
    recording_ = nullptr;
}

void Uploader::finish() {
    if (!submits_) {
        barrier(recording_, work::transfer | work::compute, work::geometry);
        return;
    }
    submit();
    for (Batch& batch : batches_) {
        if (batch.commands) {
            batch.commands->wait();
        }
    }
    kept_.clear();
}

} // namespace scenepress::runtime
