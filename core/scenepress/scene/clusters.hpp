#pragma once

#include "scenepress/scene/primitive.hpp"

namespace scenepress {

/// As the functions of a cluster or storage type take them.
inline sp_bytes bytes_of(const Buffer& buffer) {
    return {buffer.data(), buffer.size()};
}

} // namespace scenepress
