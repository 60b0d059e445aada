// A run of parts as one block of bytes, which can be placed anywhere in GPU memory.
#pragma once

#include "scenepress/runtime/geometry.hpp"

namespace scenepress::runtime {

/// The parts' SpStream records, and then their streams.
class Parcel {
public:
    /// Of its place.
    static constexpr VkDeviceSize alignment = 128;

    /// Reads the parts from `first` up to `end`, and throws an Error unless the shaders of `model` can draw
    /// them. Safe from any thread.
    Parcel(const PartSource& source, const GpuPrimitive& model, uint32_t first, uint32_t end);

    /// A multiple of `alignment`, with the padding that decoders may read.
    size_t size() const { return bytes_.size(); }

    /// The bytes for this address. Call it once.
    std::span<const std::byte> place_at(VkDeviceAddress address);
    /// Where a part's records are within them.
    VkDeviceSize offset_of(uint32_t part) const { return offsets_[part - first_part_]; }

private:
    uint32_t first_part_;
    size_t record_count_ = 0;
    std::vector<VkDeviceSize> offsets_;
    std::vector<std::byte> bytes_;
};

} // namespace scenepress::runtime
