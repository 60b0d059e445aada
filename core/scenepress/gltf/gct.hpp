// gct's glTF dialect, both ways. docs/gct.md describes it.
#pragma once

#include "scenepress/gltf/describe.hpp"
#include "scenepress/gltf/source.hpp"

namespace scenepress::gltf {

/// Whether a primitive's attributes are marked with gct's types.
bool is_gct(const Source& source, const json::object& attributes);

/// The accessor of DGF blocks among a primitive's attributes, or null. It is not read like the others.
const json::object* find_gct_blocks(const Source& source, const json::object& attributes);

/// Turns a primitive that was read as if it were plain, less its blocks, into our types and forms.
void convert_from_gct(const Source& source, const json::object& attributes, Primitive& primitive);

/// Throws, naming the stream, if the dialect cannot hold one.
NamedAccessors describe_for_gct(const Primitive& primitive);

} // namespace scenepress::gltf
