#pragma once

#include <cstdint>
#include <span>
#include <string>

extern "C" size_t LLVMFuzzerMutate(uint8_t* data, size_t size, size_t capacity);

namespace scenepress::fuzz {

/// Changes a .glb file's JSON values or binary data and frames it anew, since few changes to bare bytes get
/// past the JSON parser. Returns nothing when it is their turn.
std::string mutate_scene(std::span<const uint8_t> file, unsigned seed);

} // namespace scenepress::fuzz
