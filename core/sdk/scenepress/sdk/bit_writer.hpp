#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>

namespace sp {

/// Appends fields of up to 56 bits from the low bit up. It clears up to 8 bytes past the last one.
class BitWriter {
public:
    explicit BitWriter(void* bytes) : bytes_(static_cast<std::byte*>(bytes)) {}

    /// `value` has no bits above its width.
    void put(uint64_t value, uint32_t width) {
        const uint64_t bits = pending_ | value << size_ % 8;
        std::memcpy(bytes_ + size_ / 8, &bits, sizeof(bits));
        pending_ = bits >> ((size_ % 8 + width) & ~7U);
        size_ += width;
    }

    /// The lowest 0 to 64 bits of `value`.
    void put_low(uint64_t value, uint32_t width) {
        const uint32_t low = width / 2;
        put(value & ((uint64_t{1} << low) - 1), low);
        put(value >> low & ((uint64_t{1} << (width - low)) - 1), width - low);
    }

    /// The bits so far.
    size_t size() const { return size_; }
    void pad_to_byte() { put(0, (0 - size_) % 8); }

private:
    std::byte* bytes_;
    uint64_t pending_ = 0;
    size_t size_ = 0;
};

} // namespace sp
