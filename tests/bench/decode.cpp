// The decode library, through its C interface.
#include "examples/decode/glb.h"
#include "scenes.hpp"
#include "support/files.hpp"

namespace scenepress::bench {
namespace {

class Library {
public:
    explicit Library(const std::filesystem::path& file)
        : path_(file.string()), glb_(glb_read(path_.c_str()), glb_free) {
        const Json* meshes = json_get(glb_json(glb_.get()), "meshes");
        for (size_t m = 0; m < json_count(meshes); ++m) {
            const Json* primitives = json_get(json_at(meshes, m), "primitives");
            for (size_t p = 0; p < json_count(primitives); ++p) {
                encoded_.push_back(glb_primitive(glb_.get(), json_at(primitives, p)));
            }
        }
        open();
        for (const auto& geometry : opened_) {
            sp_extent extent{};
            check(sp_geometry_measure(geometry.get(), SP_UNIT_PRIMITIVE, 0, &extent) == SP_OK);
            triangles += static_cast<double>(extent.index_count) / 3;
            vertices_.resize(std::max(vertices_.size(), extent.vertex_count * row));
            indices_.resize(std::max(indices_.size(), extent.index_count));
        }
    }

    void open() {
        opened_.clear();
        for (const sp_encoded& encoded : encoded_) {
            check(opened_.emplace_back(sp_geometry_open(&encoded, nullptr), sp_geometry_close) != nullptr);
        }
    }

    /// Into floats, which are interleaved if there are attributes, and 32-bit indices.
    void decode(bool with_attributes) {
        std::vector<sp_vertex_output> attributes;
        for (const auto& geometry : opened_) {
            attributes = {
                {"POSITION", vertices_.data(), with_attributes ? row * sizeof(float) : 0, SP_FLOAT, 3}};
            const sp_geometry_info& info = *sp_geometry_describe(geometry.get());
            size_t used = 3;
            for (const sp_geometry_stream& stream :
                 std::span(info.streams, with_attributes ? info.stream_count : 0)) {
                const uint32_t components = stream.layout.format.components;
                if (stream.name[0] < 'a' && stream.name != std::string_view("POSITION") &&
                    used + components <= row) {
                    attributes.push_back(
                        {stream.name, &vertices_[used], row * sizeof(float), SP_FLOAT, components});
                    used += components;
                }
            }
            const sp_output output{attributes.data(), attributes.size(), indices_.data(), sizeof(uint32_t)};
            check(sp_geometry_decode(geometry.get(), SP_UNIT_PRIMITIVE, 0, &output) == SP_OK);
        }
    }

    double triangles = 0;

private:
    static constexpr size_t row = 16; ///< floats: a position, a normal, a tangent and three sets of UVs

    void check(bool condition) const { glb_require(glb_.get(), condition, sp_decode_error()); }

    std::string path_;
    std::unique_ptr<Glb, decltype(&glb_free)> glb_;
    std::vector<sp_encoded> encoded_;
    std::vector<std::unique_ptr<sp_geometry, decltype(&sp_geometry_close)>> opened_;
    std::vector<float> vertices_;
    std::vector<uint32_t> indices_;
};

} // namespace

void decoding(const Options& options) {
    const test::TempDir dir;
    for (const std::string pipeline : {"meshlets", "default", "compact", "download"}) {
        tabulate("The decode library after `" + pipeline + "`: M triangles/s on one thread", options,
                 [&](const Scene& scene) {
                     write_without_textures(scene, dir / "in.glb");
                     spawn({(test::build_dir() / "bin/scenepress").string(), "run", pipeline, "-i",
                            (dir / "in.glb").string(), "-o", (dir / "out.glb").string()},
                           dir / "log");
                     Library library(dir / "out.glb");
                     const std::vector<double> seconds =
                         fastest(options.repeats, {[&] { library.open(); }, [&] { library.decode(false); },
                                                   [&] { library.decode(true); }});
                     const double millions = library.triangles / 1e6;
                     return Table::Row{{"open", millions / seconds[0]},
                                       {"positions", millions / seconds[1]},
                                       {"all attributes", millions / seconds[2]}};
                 });
    }
}

} // namespace scenepress::bench
