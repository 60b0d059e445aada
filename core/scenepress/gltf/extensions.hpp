#pragma once

#include "scenepress/gltf/json.hpp"

#include <set>
#include <vector>

namespace scenepress::gltf {

// These say how geometry is stored, so they end in the reader and start anew in the writer.
constexpr std::string_view geometry_extension = "SCENEPRESS_geometry";
constexpr std::string_view gct_extension = "GCT_EXTENDED_TYPE";
constexpr std::string_view draco_extension = "KHR_draco_mesh_compression";
constexpr std::string_view quantization_extension = "KHR_mesh_quantization";
constexpr std::string_view khr_meshopt = "KHR_meshopt_compression";
constexpr std::string_view ext_meshopt = "EXT_meshopt_compression";

/// Takes those off the document's two lists. Throws if it requires an extension that is unknown.
void accept_extensions(json::object& root);

/// Takes those out of an object's `extensions`, and returns them by name.
json::object take_storage_extensions(json::object& owner);

/// The numbers inside unknown extensions that could be indices.
struct PossibleReferences {
    std::set<uint64_t> any;
    std::set<uint64_t> views; ///< those under a key that speaks of views
};

/// At any depth below `owner`.
PossibleReferences possible_references(const json::object& owner);

/// The texts inside unknown extensions that are under a key such as `uri` or `schemaUri`.
std::vector<json::string*> unknown_extension_uris(json::value& root);

} // namespace scenepress::gltf
