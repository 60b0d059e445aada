#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>

namespace sp {

/// Appends fields of up to 56 bits from the low bit up. It clears up to 8 bytes past the last one.
class BitWriter {
public:
    explicit BitWriter(void* bytes) : next_(static_cast<std::byte*>(bytes)) {}

    void put(uint64_t value, uint32_t width) {
        pending_ |= value << count_;
        count_ += width;
        std::memcpy(next_, &pending_, sizeof(pending_));
        next_ += count_ / 8;
        pending_ >>= count_ & ~7U;
        count_ %= 8;
    }

    /// The byte that the next bit goes into.
    std::byte* next() const { return next_; }
    void pad_to_byte() { put(0, (8 - count_) % 8); }

private:
    std::byte* next_;
    uint64_t pending_ = 0;
    uint32_t count_ = 0;
};

} // namespace sp
