#pragma once

#include <algorithm>
#include <cstddef>
#include <memory>
#include <span>
#include <string_view>

namespace scenepress {

/// Immutable bytes, shared by copies. They may be part of a mapped file, so nothing may read past their end.
class Buffer {
public:
    Buffer() = default;
    Buffer(std::shared_ptr<const void> owner, std::span<const std::byte> bytes)
        : owner_(std::move(owner)), bytes_(bytes) {}

    /// New bytes, aligned to 64 and not cleared, to be filled through `data` before they are shared.
    static Buffer allocate(size_t size, std::byte*& data);

    template <class Range>
    static Buffer copy_of(const Range& range) {
        const auto source = std::as_bytes(std::span(range));
        std::byte* target = nullptr;
        Buffer buffer = allocate(source.size(), target);
        std::copy(source.begin(), source.end(), target);
        return buffer;
    }

    /// False only for a default-constructed buffer.
    explicit operator bool() const { return owner_ != nullptr; }
    const std::byte* data() const { return bytes_.data(); }
    size_t size() const { return bytes_.size(); }
    std::span<const std::byte> bytes() const { return bytes_; }
    std::string_view text() const { return {reinterpret_cast<const char*>(data()), size()}; }

    /// Throws if the range is not within the buffer.
    Buffer slice(size_t offset, size_t size) const;

    template <class T>
    std::span<const T> as() const {
        return {reinterpret_cast<const T*>(data()), size() / sizeof(T)};
    }

private:
    std::shared_ptr<const void> owner_;
    std::span<const std::byte> bytes_;
};

/// New elements, not cleared, to be filled before `buffer()` is shared.
template <class T>
class Array : public std::span<T> {
public:
    explicit Array(size_t count) {
        std::byte* memory = nullptr;
        buffer_ = Buffer::allocate(count * sizeof(T), memory);
        std::span<T>::operator=({reinterpret_cast<T*>(memory), count});
    }
    const Buffer& buffer() const { return buffer_; }

private:
    Buffer buffer_;
};

} // namespace scenepress
