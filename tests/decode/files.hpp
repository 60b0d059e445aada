// Files in every form, as the example's reader hands them to the library and as the host reads them.
#pragma once

#include "examples/decode/glb.h"
#include "scenepress/gltf/gltf.hpp"
#include "support/files.hpp"
#include "support/gltf_file.hpp"
#include "support/run.hpp"

#include <gtest/gtest.h>

namespace scenepress::test {

inline const std::string rounded = "{use: tangents}, {use: octahedral}, {use: diamond}, {use: half-uv}, ";
inline const std::string with_levels = "{use: lod, with: {group_triangles: 128, root_triangles: 16}}, ";
inline const std::string coded = "{use: supercompress}, ";

/// The nodes that make each form.
inline const std::vector<std::string> forms{
    "",
    rounded,
    with_levels,
    rounded + "{use: dgf}, ",
    rounded + "{use: dgf}, {use: attribute-pack}, ",
    rounded + "{use: meshletize}, ",
    with_levels + "{use: meshletize}, ",
    rounded + "{use: compact}, ",
    rounded + "{use: dgf}, " + coded,
    rounded + with_levels + "{use: dgf}, {use: attribute-pack}, " + coded,
    rounded + with_levels + "{use: compact}, " + coded,
};

using Opened = std::unique_ptr<sp_geometry, decltype(&sp_geometry_close)>;

inline Opened own(sp_geometry* geometry) {
    return {geometry, sp_geometry_close};
}

/// One primitive, taken through some nodes.
class Sample {
public:
    explicit Sample(const std::string& nodes) {
        GltfFile file;
        file.place(patch(20));
        run_plan(
            check_pipeline(parse_pipeline("nodes: [{use: import}, " + nodes + "{use: export}]", "p.yaml", {}),
                           built_registry()),
            {.input = file.write(dir_ / "in.gltf"), .output = path_});
        InputFiles files(path_);
        scene_ = read_gltf(files, built_registry().types());
        glb_.reset(glb_read(path_.c_str()));
        const Json* mesh = json_at(json_get(glb_json(glb_.get()), "meshes"), 0);
        encoded = glb_primitive(glb_.get(), json_at(json_get(mesh, "primitives"), 0));
        streams.assign(encoded.streams, encoded.streams + encoded.stream_count);
        encoded.streams = streams.data();
    }

    const Primitive& primitive() const { return *scene_.primitives.at(0); }
    Opened open(const sp_allocator* allocator = nullptr) const {
        return own(sp_geometry_open(&encoded, allocator));
    }
    sp_encoded_stream& stream(std::string_view name) {
        return streams.at(std::ranges::find(streams, name, &sp_encoded_stream::name) - streams.begin());
    }

    std::vector<sp_encoded_stream> streams;
    sp_encoded encoded{};

private:
    TempDir dir_;
    std::string path_ = dir_ / "out.glb";
    Scene scene_;
    std::unique_ptr<Glb, decltype(&glb_free)> glb_{nullptr, glb_free};
};

} // namespace scenepress::test
