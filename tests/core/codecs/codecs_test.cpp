// Codecs, writers and extensions as plugins: the example codec, and some that this program registers.
#include "scenepress/gltf/gltf.hpp"
#include "scenepress/host/format_plugins.hpp"
#include "support/files.hpp"
#include "support/gltf_file.hpp"
#include "support/run.hpp"

#include <boost/json/serialize.hpp>
#include <gtest/gtest.h>
#include <scenepress/sdk/codecs.hpp>
#include <scenepress/sdk/extensions.hpp>
#include <scenepress/sdk/writers.hpp>

#include <cstring>

namespace scenepress::test {
namespace {

namespace fs = std::filesystem;

/// Stores nothing for a stream `_COPY`, which has the bytes of POSITION.
const sp::Codec sibling_codec{
    .id = "test.sibling/1",
    .encode =
        [](const sp::PrimitiveView& primitive, std::span<sp::Buffer> coded) {
            for (size_t i = 0; const sp::Stream& stream : primitive.streams()) {
                coded[i++] = stream.name == "_COPY" ? sp::Array<std::byte>(0).buffer() : sp::Buffer();
            }
        },
    .decode =
        [](const sp::PrimitiveView& primitive, std::span<const sp_coded_stream> streams) {
            for (const sp_coded_stream& stream : streams) {
                if (stream.decoded) {
                    std::memcpy(stream.decoded, primitive.find("POSITION")->buffer.data(), stream.size);
                }
            }
        }};

/// Writes the name that its side file got.
void write_pair(const sp::Call& call, const sp::SceneView&, const std::string& path) {
    const std::string side = sp::write_side_file(call, fs::path(path).replace_extension(".bin"), {});
    call.write_file(path, std::as_bytes(std::span(side)));
}

void declare(sp::Plugin& plugin) {
    sp::add(plugin, sibling_codec);
    sp::add(plugin, sp::Codec{.id = "test.read-only/1", .decode = sibling_codec.decode});
    sp::add(plugin, sp::Codec{.id = "test.greedy/1",
                              .encode =
                                  [](const sp::PrimitiveView&, std::span<sp::Buffer> coded) {
                                      std::ranges::fill(coded, sp::Array<std::byte>(0).buffer());
                                  },
                              .decode = sibling_codec.decode});
    sp::add(plugin, sp::Writer{.name = "pair", .extensions = "pair,duo", .write = write_pair});
    sp::add(plugin, sp::Writer{.name = "idle",
                               .extensions = "idle",
                               .write = [](const sp::Call&, const sp::SceneView&, const std::string&) {}});
    sp::add(plugin, sp::Writer{.name = "failing",
                               .extensions = "failing",
                               .write = [](const sp::Call& call, const sp::SceneView& scene,
                                           const std::string& path) {
                                   write_pair(call, scene, path);
                                   throw sp::Error("no luck");
                               }});
    sp::add(plugin,
            sp::Dialect{.name = "careless",
                        .describe = [](const sp::PrimitiveView& primitive, const sp::Accessors& accessors) {
                            accessors.add(primitive, "POSITION", {.format = {SP_FLOAT, 4, 0, 1}});
                        }});
    plugin.add(sp::Node{.name = "foreign", .run_primitive = [](const sp::PrimitiveCall&, sp::Primitive&) {}});
}

constexpr sp_plugin test_plugin = sp::entry<declare>();

class Codecs : public testing::Test {
protected:
    Codecs() {
        registry.load(build_dir() / "lib" / "scenepress");
        registry.load(DELTA);
        registry.add(test_plugin, "the test");
        file.place(patch(12));
    }

    /// Takes `file` through some nodes, and returns the output's path.
    fs::path run(const std::string& nodes, const char* output, const std::string& parameters = "") {
        const std::string yaml =
            "nodes: [{use: import}, " + nodes + "{use: export, with: {" + parameters + "}}]";
        const LoadOptions options{{}, false, source_dir() / "pipelines"};
        run_plan(check_pipeline(parse_pipeline(yaml, "p.yaml", options), registry),
                 {.input = file.write(dir / "in.gltf"), .output = dir / output});
        return dir / output;
    }

    template <class Types>
    static Scene read(const fs::path& path, const Types& types) {
        InputFiles files(path);
        return read_gltf(files, types);
    }
    Scene read(const fs::path& path) const { return read(path, registry.types()); }

    /// The bytes of a .glb file of the scene, written without a codec.
    std::string bytes_of(const Scene& scene) const {
        OutputFiles files;
        write_gltf(scene, dir / "bytes.glb", files);
        files.commit();
        return read_text(dir / "bytes.glb");
    }

    /// The error from reading a .gltf file with another value at a JSON Pointer.
    std::string error_with(const fs::path& path, const std::string& pointer, const std::string& value) const {
        boost::json::value json = json_of(path);
        json.set_at_pointer(pointer, parse(value));
        return error_of([&] { read(dir.write("changed.gltf", boost::json::serialize(json))); });
    }

    Registry registry;
    GltfFile file;
    TempDir dir;
};

const std::string delta = "codec: example.delta/1";
const std::string geometry = "/meshes/0/primitives/0/extensions/SCENEPRESS_geometry";

TEST_F(Codecs, TheSameStreamsComeBackInEveryForm) {
    Mesh mesh = patch(20);
    std::vector<float> moves(mesh["POSITION"].size());
    moves[4] = 1;
    file.place(mesh);
    file.set("/meshes/1/primitives/0/targets", R"([{"POSITION": )" + std::to_string(file.floats(moves, 3)) +
                                                   R"(}, {"POSITION": )" +
                                                   std::to_string(file.floats(mesh["NORMAL"], 3)) + "}]");
    file.place(R"({"mode": 0, "attributes": {"POSITION": )" +
               std::to_string(file.floats(mesh["POSITION"], 3)) + "}}");
    for (const std::string nodes :
         {"", "{use: meshletize}, ", "{use: tangents}, {use: octahedral}, {use: diamond}, {use: dgf}, ",
          "{use: octahedral}, {use: dgf}, {use: attribute-pack}, "}) {
        const fs::path coded = run(nodes, "coded.glb", delta);
        const fs::path uncoded = run(nodes, "uncoded.glb");
        EXPECT_EQ(json_of(coded).at("extensionsRequired"),
                  parse(R"(["SCENEPRESS_codec", "SCENEPRESS_geometry"])"))
            << nodes;
        EXPECT_TRUE(bytes_of(read(coded)) == bytes_of(read(uncoded))) << nodes;
        EXPECT_LT(json_of(coded).at_pointer("/buffers/0/byteLength").as_int64(),
                  json_of(uncoded).at_pointer("/buffers/0/byteLength").as_int64())
            << nodes;
    }
}

TEST_F(Codecs, AStreamMayFollowFromAnotherAndThenSharesItsBytes) {
    Mesh mesh = patch(3);
    mesh.attributes["_COPY"] = mesh.attributes["POSITION"];
    file.place(mesh);
    const fs::path path = run("", "out.gltf", "codec: test.sibling/1");
    EXPECT_EQ(floats_of(*read(path).primitives.at(1), "_COPY"), mesh["POSITION"]);
    EXPECT_FALSE(json_of(path).at_pointer("/meshes/0/primitives/0").as_object().contains("extensions"))
        << "a plain primitive that the codec leaves alone is ordinary glTF";

    const Scene scene = read(run("", "delta.glb", delta));
    EXPECT_EQ(scene.primitives[1]->get("_COPY").buffer.data(),
              scene.primitives[1]->get("POSITION").buffer.data());
}

TEST_F(Codecs, SideStreamsAreCodedToo) {
    Scene scene = read(file.write(dir / "in.gltf"));
    Primitive primitive = *scene.primitives.at(0);
    const std::vector<sp_part> parts(96, {3, 0});
    primitive.set(
        plain_stream(SP_PARTS, {SP_UINT32, 2, 0, 1}, parts.size(), Buffer::copy_of(parts), SP_PER_PART));
    scene.primitives[0] = std::make_shared<Primitive>(primitive);
    OutputFiles files;
    write_gltf(scene, dir / "a.glb", files, {.codec = registry.formats().find_codec("example.delta/1")});
    files.commit();
    EXPECT_EQ(json_of(dir / "a.glb").at_pointer(geometry + "/streams/4/decodedBytes"), 96 * sizeof(sp_part));
    EXPECT_EQ(read(dir / "a.glb").primitives.at(0)->get(SP_PARTS).buffer.text(),
              primitive.get(SP_PARTS).buffer.text());
    EXPECT_HOLDS(error_of([&] {
                     write_gltf(scene, dir / "a.gltf", files,
                                {.dialect = registry.formats().find_dialect("gct")});
                 }),
                 "parts: gct's dialect cannot hold side streams");
}

TEST_F(Codecs, DamagedFilesAreRefusedWithThePlace) {
    const fs::path path = run("", "out.gltf", delta);
    const std::string stream = geometry + "/streams/0";
    const std::string view =
        "/bufferViews/" + boost::json::serialize(json_of(path).at_pointer(stream + "/bufferView"));
    EXPECT_HOLDS(error_with(path, view + "/byteLength", "9"),
                 "primitive 0: the codec `example.delta/1`: NORMAL is damaged");
    EXPECT_HOLDS(error_with(path, stream + "/decodedBytes", "1e12"), "which its bytes cannot back");
    EXPECT_HOLDS(error_with(path, stream + "/decodedBytes", "12"), "12 bytes cannot hold 169 elements");
    EXPECT_HOLDS(error_with(path, stream + "/decodedBytes", "0"), "`decodedBytes` must not be 0");
    EXPECT_HOLDS(error_with(path, geometry + "/codec", R"("acme.zip/2")"),
                 "primitive 0: unknown codec `acme.zip/2`");
}

TEST_F(Codecs, WhatCannotBeWrittenIsRefusedByName) {
    const auto error = [&](const std::string& nodes, const char* output, const std::string& parameters) {
        return error_of([&] { run(nodes, output, parameters); });
    };
    EXPECT_HOLDS(error("", "a.glb", "codec: test.read-only/1"),
                 "`codec` must be one of `none`, `example.delta/1`, `scenepress.supercompress/1`, "
                 "`test.greedy/1`, `test.sibling/1`, not "
                 "test.read-only/1");
    EXPECT_HOLDS(error("", "a.gltf", "dialect: gtc"),
                 "`dialect` must be one of `scenepress`, `careless`, `gct`, not gtc");
    EXPECT_HOLDS(error("", "a.gltf", "dialect: gct, " + delta), "the dialect `gct` cannot hold the codec");
    EXPECT_HOLDS(error("", "a.gltf", "dialect: careless"),
                 "POSITION: the dialect's accessor needs one element");
    EXPECT_HOLDS(error("{use: dgf}, {use: attribute-pack}, ", "a.glb", "codec: test.greedy/1"),
                 "the codec `test.greedy/1`: coded NORMAL, whose buffer is absent");
    EXPECT_HOLDS(error("", "a.pair", delta), "a.pair: only .glb and .gltf files have a dialect or a codec");
    EXPECT_HOLDS(error("", "a.usd", ""), "a.usd: an output's name must end in .glb or .gltf");
    EXPECT_HOLDS(error("", "a.idle", ""), "a.idle: the writer `idle` did not write it");
    EXPECT_HOLDS(error("", "a.failing", ""), "a.failing: no luck");
    EXPECT_EQ(std::distance(fs::directory_iterator(dir.path()), {}), 2) << "only the input and its buffer";
}

TEST_F(Codecs, AWritersSideFileSparesTheInput) {
    EXPECT_EQ(read_text(run("{use: foreign}, ", "in.DUO")), dir / "in.1.bin");
    EXPECT_TRUE(fs::exists(dir / "in.1.bin"));
    EXPECT_EQ(read(dir / "in.gltf").primitives.at(0)->triangle_count(), 288U);
}

TEST_F(Codecs, TwoPluginsCannotProvideOneCodec) {
    fs::copy(DELTA, dir / "copy.so");
    EXPECT_HOLDS(error_of([&] { registry.load(dir / "copy.so"); }),
                 "copy.so: the codec `example.delta/1` is already provided by");
}

TEST_F(Codecs, TheirFolderLoadsOnlyWhenAFileNeedsIt) {
    const size_t at_start = registry.files().size();
    read(run("{use: dgf}, ", "ours.glb", "dialect: scenepress, codec: none"));
    EXPECT_EQ(registry.files().size(), at_start);

    const fs::path gct = run("{use: dgf, with: {max_triangles: 32}}, ", "gct.gltf", "dialect: gct");
    const Registry with_folder(build_dir() / "lib" / "scenepress" / "codecs");
    EXPECT_TRUE(with_folder.files().empty());
    EXPECT_EQ(read(gct, with_folder.types()).primitives.at(0)->triangle_count(), 288U);
    EXPECT_EQ(with_folder.files().back().filename(), "gct.so");
}

TEST_F(Codecs, AMissingOneIsNamed) {
    const Registry bare(dir / "no such folder");
    const auto error = [&](const fs::path& path) { return error_of([&] { read(path, bare.types()); }); };
    EXPECT_HOLDS(error(run("", "delta.glb", delta)), "unknown codec `example.delta/1`");
    EXPECT_HOLDS(error(run("{use: dgf, with: {max_triangles: 32}}, ", "gct.gltf", "dialect: gct")),
                 "GCT_EXTENDED_TYPE");

    EXPECT_HOLDS(error(run("{use: octahedral}, ", "words.gltf", "dialect: gct")),
                 "NORMAL is stored with GCT_EXTENDED_TYPE; load the plugin");
    file.set("/accessors/0/extensions", R"({"ACME_remark": {}})");
    EXPECT_EQ(error(file.write(dir / "in.gltf")), "no error");

    const std::string view = std::to_string(file.view(std::vector<float>(4)));
    file.set("/bufferViews/" + view + "/extensions", R"({"EXT_meshopt_compression": {"buffer": 0}})");
    EXPECT_HOLDS(error(file.write(dir / "in.gltf")),
                 "buffer view " + view + ": is coded with EXT_meshopt_compression");
    file.set("/extensionsRequired", R"(["KHR_draco_mesh_compression"])");
    EXPECT_HOLDS(error(file.write(dir / "in.gltf")), "requires the extension KHR_draco_mesh_compression");
}

} // namespace
} // namespace scenepress::test
