#pragma once

#include "scenepress/runtime/gpu.hpp"

#include <array>
#include <optional>

namespace scenepress::runtime {

/// Copies to the GPU through two small staging buffers: one is filled while the other is read.
class Uploader {
public:
    /// All geometry passes here first, so this is where an engine's device meets `check_limits`.
    explicit Uploader(const Gpu& gpu);

    const Gpu& gpu() const { return gpu_; }

    /// Pads the bytes with zeros to whole words.
    void write(VkBuffer target, VkDeviceSize offset, std::span<const std::byte> bytes);

    /// A new buffer with these records.
    template <class Record>
    GpuBuffer upload(const std::vector<Record>& records) {
        GpuBuffer buffer = create_buffer(gpu_, records.size() * sizeof(Record));
        keep(buffer.handle);
        write(buffer.handle, 0, std::as_bytes(std::span(records)));
        return buffer;
    }

    /// Fills one level of an image in TRANSFER_DST layout. Each row of `bytes` is `row_height` texels high.
    void write(VkImage target, uint32_t level, VkExtent2D size, uint32_t row_height,
               std::span<const std::byte> bytes);

    /// For commands that run after the writes so far. Valid until the next write.
    VkCommandBuffer commands();

    /// Keeps an object alive while commands may use it, even if loading fails.
    template <class Handle>
    void keep(const Owned<Handle>& object) {
        kept_.emplace_back([object] {});
    }

    /// Submits everything and waits.
    void finish();

private:
    struct Batch {
        GpuBuffer staging;
        std::optional<Commands> commands;
    };

    /// Returns the bytes' offset in the current staging buffer.
    VkDeviceSize stage(std::span<const std::byte> bytes);
    void submit();

    Gpu gpu_;
    std::vector<std::function<void()>> kept_;
    std::array<Batch, 2> batches_;
    size_t current_ = 0;
    VkDeviceSize used_ = 0;
    VkCommandBuffer recording_{};
};

} // namespace scenepress::runtime
