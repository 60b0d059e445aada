#include "scenepress/scene/buffer.hpp"

#include "scenepress/scene/error.hpp"
#include "scenepress/scene/memory.hpp"

namespace scenepress {

Buffer Buffer::allocate(size_t size, std::byte*& data) {
    data = allocate_bytes(size);
    return {std::shared_ptr<std::byte>(data, [size](std::byte* bytes) { free_bytes(bytes, size); }),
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
