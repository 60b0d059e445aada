#include "scenepress/scene/buffer.hpp"

#include "scenepress/scene/error.hpp"

#include <new>

namespace scenepress {

Buffer Buffer::allocate(size_t size, std::byte*& data) {
    constexpr std::align_val_t alignment{64};
    data = static_cast<std::byte*>(::operator new(std::max<size_t>(size, 1), alignment));
    return {std::shared_ptr<void>(data, [](void* memory) { ::operator delete(memory, alignment); }),
            {data, size}};
}

Buffer Buffer::slice(size_t offset, size_t size) const {
    if (offset > bytes_.size() || size > bytes_.size() - offset) {
        throw Error(std::to_string(size) + " bytes at offset " + std::to_string(offset) +
                    " run past the end of a buffer of " + std::to_string(bytes_.size()));
    }
    return {owner_, bytes_.subspan(offset, size)};
}

} // namespace scenepress
