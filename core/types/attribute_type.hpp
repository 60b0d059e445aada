#pragma once

#include "faults.hpp"
#include "types.hpp"

#include <scenepress/sdk/glsl.hpp>

namespace sp::types {

/// As glsl::attribute_type, but it fails without a host.
template <sp_layout (*layout)(const sp_params&), glsl::AttributeDecoder decoder>
consteval sp_attribute_type make_attribute_type(const char* id, const char* name,
                                                const char* base = nullptr) {
    sp_attribute_type type = glsl::attribute_type<layout, decoder>(id, nullptr, name, base);
    type.layout = [](const sp_params* params, sp_layout* result) {
        return guard([&] { *result = layout(*params); });
    };
    return type;
}

} // namespace sp::types
