// EXT_meshopt_compression and KHR_meshopt_compression.
#pragma once

#include "scenepress/gltf/json.hpp"
#include "scenepress/scene/buffer.hpp"

namespace scenepress::gltf {

/// The extension's object on a buffer or view, or null.
const json::object* find_meshopt(const json::object& owner);

uint64_t meshopt_decoded_size(const json::object& extension);

/// Safe on untrusted bytes. `decoded` has the size above.
void decode_meshopt(const json::object& extension, const Buffer& encoded, std::span<std::byte> decoded);

} // namespace scenepress::gltf
