#pragma once

#include "scenepress/gltf/types_and_codecs.hpp"
#include "scenepress/io/input_files.hpp"
#include "scenepress/io/output_files.hpp"
#include "scenepress/scene/scene.hpp"

#include <functional>

namespace scenepress {

namespace gltf {
struct Codec;
struct Dialect;
} // namespace gltf

/// Takes remarks for the report, as sp_host.note does.
using NoteSink = std::function<void(std::string_view text, uint64_t count)>;

/// Whether the name ends in .gltf or .glb, in any letter case.
bool is_gltf(const std::filesystem::path& path);

/// Reads a .gltf or .glb file, compressed or not. Every primitive has passed `validate`; ours stay encoded.
Scene read_gltf(InputFiles& files, const TypesAndCodecs& types, const NoteSink& note = {});
/// The same, but a file that needs a codec is an Error that names it.
Scene read_gltf(InputFiles& files, const TypeRegistry& types, const NoteSink& note = {});

/// At most one of the dialect and the codec may be set.
struct WriteOptions {
    const gltf::Dialect* dialect = nullptr; ///< in place of SCENEPRESS_geometry
    const gltf::Codec* codec = nullptr;     ///< for the streams of that; it must be able to encode
    std::string settings;                   ///< the codec's
    bool codes_document = true;             ///< whether a codec that can also codes the JSON of a .glb file
};

/// Writes a .gltf or .glb file, by the path's extension. Plain primitives become ordinary glTF. Returns
/// its size together with that of its side files.
uint64_t write_gltf(const Scene& scene, const std::filesystem::path& path, OutputFiles& files,
                    const WriteOptions& options = {});

} // namespace scenepress
