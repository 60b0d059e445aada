#pragma once

#include <scenepress/sdk/host.hpp>

namespace sp::types {

inline void require(bool condition, const char* otherwise) {
    if (!condition) {
        throw Error(otherwise);
    }
}

} // namespace sp::types
