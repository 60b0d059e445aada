// A vector for the code that libscenepress_decode shares with encoders. It needs no host.
#pragma once

#include "../decode.h"

#include <cstdlib>
#include <new>
#include <utility>
#include <vector>

namespace sp {

/// While it lives, the Vectors that this thread makes take their memory from `allocator`, which must outlive
/// them. Null stands for malloc.
class AllocatorScope {
public:
    explicit AllocatorScope(const sp_allocator* allocator) : outer_(std::exchange(current_, allocator)) {}
    ~AllocatorScope() { current_ = outer_; }
    AllocatorScope(const AllocatorScope&) = delete;
    AllocatorScope& operator=(const AllocatorScope&) = delete;

    static const sp_allocator* current() { return current_; }

private:
    static inline thread_local const sp_allocator* current_ = nullptr;
    const sp_allocator* outer_;
};

template <class T>
struct Allocator {
    using value_type = T;

    Allocator() = default;
    template <class Other>
    Allocator(const Allocator<Other>& other) : source(other.source) {}

    T* allocate(size_t count) {
        static_assert(alignof(T) <= 16);
        const size_t size = count * sizeof(T); // NOLINT(bugprone-sizeof-expression): T may be a pointer
        void* memory = source ? source->allocate(source->user, size) : std::malloc(size);
        return memory ? static_cast<T*>(memory) : throw std::bad_alloc();
    }
    void deallocate(T* elements, size_t count) {
        auto* memory = static_cast<void*>(elements);
        const size_t size = count * sizeof(T); // NOLINT(bugprone-sizeof-expression)
        source ? source->release(source->user, memory, size) : std::free(memory);
    }
    bool operator==(const Allocator&) const = default;

    const sp_allocator* source = AllocatorScope::current();
};

template <class T>
using Vector = std::vector<T, Allocator<T>>;

} // namespace sp
