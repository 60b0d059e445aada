// What the fuzzers call. Each returns for any input; a crash, or an exception that leaves it, is a finding.
#pragma once

#include "scenepress/host/registry.hpp"

#include <span>

namespace scenepress::fuzz {

using Input = std::span<const uint8_t>;

/// A .glb or .gltf file in either dialect, with the DDS images in it.
void scene(Input input);

/// Changes to one of the frozen primitives, for the validators and the CPU and GLSL decoders.
void streams(Input input);

/// The elements of a hierarchy of levels of detail, for its validator and its cuts.
void hierarchy(Input input);

/// The coded bytes of a primitive or of a buffer, after a byte that says which.
void supercompress(Input input);

/// A YAML file, which is loaded, checked and drawn but never run.
void pipeline(Input input);

/// With the build's plugins.
const Registry& registry();

inline void require(bool holds, const char* otherwise) {
    if (!holds) {
        throw std::logic_error(otherwise);
    }
}

} // namespace scenepress::fuzz
