// Opening a file without reading the bulk of it.
#pragma once

#include "scenepress/gltf/types_and_codecs.hpp"
#include "scenepress/scene/part_source.hpp"
#include "scenepress/scene/scene.hpp"

#include <filesystem>

namespace scenepress {

struct StreamedScene {
    /// A primitive that has a source is here only its coarsest part, which shows the streams that all have.
    Scene scene;
    PartSources sources;
};

/// As `read_gltf`, but each primitive with levels of detail gets a source, and only its side streams and one
/// part are read now. Its types must allow that, or this throws an Error. The sources keep the files mapped,
/// and fail once those change. `types` must outlive them.
StreamedScene open_gltf(const std::filesystem::path& file, const TypesAndCodecs& types);

} // namespace scenepress
