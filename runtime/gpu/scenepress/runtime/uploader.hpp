#pragma once

#include "scenepress/runtime/gpu.hpp"

#include <array>
#include <optional>

namespace scenepress::runtime {

/// Copies to the GPU, and keeps alive what its commands and earlier ones may still use.
class Uploader {
public:
    /// Submits to the queue as it goes, through two small staging buffers: one is filled while the other is
    /// read. All geometry passes here first, so this is where an engine's device meets `check_limits`.
    explicit Uploader(const Gpu& gpu);
    /// Records into an engine's command buffer, outside any render pass, and never submits or waits. It
    /// stages all that it is given. Destroy it once that command buffer has finished.
    Uploader(const Gpu& gpu, VkCommandBuffer commands);

    const Gpu& gpu() const { return gpu_; }

    /// Pads the bytes with zeros to whole words.
    void write(VkBuffer target, VkDeviceSize offset, std::span<const std::byte> bytes);

    /// A new buffer in device memory, which it keeps.
    GpuBuffer create(VkDeviceSize size);

    /// Replaces a buffer that has fewer bytes than this, or over four times as many, and says whether it did.
    /// The contents are then lost, and the old buffer is kept.
    bool fit(GpuBuffer& buffer, VkDeviceSize size);

    /// A new buffer with these records.
    template <class Record>
    GpuBuffer upload(const std::vector<Record>& records) {
        GpuBuffer buffer = create(records.size() * sizeof(Record));
        write(buffer.handle, 0, std::as_bytes(std::span(records)));
        return buffer;
    }

    /// Fills one level of an image in TRANSFER_DST layout. Each row of `bytes` is `row_height` texels high.
    void write(VkImage target, uint32_t level, VkExtent2D size, uint32_t row_height,
               std::span<const std::byte> bytes);

    /// For commands that run after the writes so far. Valid until the next write.
    VkCommandBuffer commands();

    /// Keeps an object, such as an `Owned` or a shared pointer, while commands may use it, even if loading
    /// fails.
    template <class Object>
    void keep(Object object) {
        kept_.push_back(std::make_shared<Object>(std::move(object)));
    }

    /// Records a barrier from transfers and compute shaders to `work::geometry`. If the commands are its own,
    /// it then submits them, waits, and lets go of what it kept. More may be written afterwards.
    void finish();

private:
    struct Batch {
        GpuBuffer staging;
        std::optional<Commands> commands;
    };

    /// Returns the bytes' offset in the current staging buffer.
    VkDeviceSize stage(std::span<const std::byte> bytes);
    /// Makes room for so many bytes.
    void next_staging(VkDeviceSize size);
    void submit();

    Gpu gpu_;
    bool submits_ = true;
    std::vector<std::shared_ptr<void>> kept_;
    std::array<Batch, 2> batches_;
    size_t current_ = 0;
    VkDeviceSize used_ = 0;
    VkCommandBuffer recording_{};
};

} // namespace scenepress::runtime
