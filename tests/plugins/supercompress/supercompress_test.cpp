#include "random_meshes.hpp"
#include "scenepress/gltf/coded_bytes.hpp"
#include "scenepress/gltf/coded_streams.hpp"
#include "scenepress/gltf/gltf.hpp"
#include "scenepress/gltf/streams.hpp"
#include "scenepress/host/format_plugins.hpp"
#include "scenepress/scene/document.hpp"
#include "support/files.hpp"
#include "support/run.hpp"
#include "support/validator.hpp"

#include <boost/json/serialize.hpp>
#include <gtest/gtest.h>

namespace scenepress::test {
namespace {

namespace fs = std::filesystem;

const std::string rounding =
    "{use: tangents}, {use: octahedral}, {use: diamond}, {use: half-uv}, {use: weld}, ";
const std::string compact = rounding + "{use: compact}, ";
const std::string levels = rounding + "{use: lod, with: {group_triangles: 256, root_triangles: 16}}, ";
const std::string as_text = "{use: supercompress, with: {json: false}}, ";
const std::string geometry = "/meshes/0/primitives/0/extensions/SCENEPRESS_geometry";

const gltf::Codec& codec() {
    return *built_registry().formats().find_codec("scenepress.supercompress/1");
}

Scene read(const fs::path& path) {
    InputFiles files(path);
    return read_gltf(files, built_registry().types());
}

class Supercompress : public testing::Test {
protected:
    /// Takes `file` through some nodes, and returns the output's path.
    fs::path run(const std::string& nodes, const char* output) {
        const LoadOptions options{{}, false, source_dir() / "pipelines"};
        const std::string yaml = "nodes: [{use: import}, " + nodes + "{use: export}]";
        run_plan(check_pipeline(parse_pipeline(yaml, "p.yaml", options), built_registry()),
                 {.input = file.write(dir / "in.gltf"), .output = dir / output});
        return dir / output;
    }

    /// Of a file's scene, written again without a codec.
    std::string uncoded(const fs::path& path) const {
        OutputFiles files;
        write_gltf(read(path), dir / "uncoded.glb", files);
        files.commit();
        return read_text(dir / "uncoded.glb");
    }

    /// Gives the size of the coded file.
    uint64_t expect_lossless(const std::string& nodes, const std::string& coding = "{use: supercompress}, ") {
        const fs::path coded = run(nodes + coding, "coded.glb");
        EXPECT_TRUE(uncoded(coded) == uncoded(run(nodes, "plain.glb"))) << nodes << coding;
        return fs::file_size(coded);
    }

    GltfFile file;
    TempDir dir;
};

/// The first primitive of a file whose JSON is text, as a codec gets it.
class CodedPrimitive {
public:
    explicit CodedPrimitive(const fs::path& path)
        : files_(path), container_(gltf::split_container(files_.open())), root_(json_of(path)),
          extension_(root_.at_pointer(geometry).as_object()),
          source_(root_.as_object(), container_.binary, files_, {root_, &built_registry().formats()}),
          streams_(gltf::list_streams(source_, extension_)) {}

    gltf::CodedParts parts() const {
        return gltf::CodedParts::open(source_, extension_, built_registry().types()).value();
    }

    std::string bytes() const {
        const auto clusters = std::ranges::find(streams_, SP_CLUSTERS, &Stream::name);
        return std::string(
            source_.view(entry(clusters - streams_.begin()).at("bufferView").as_int64()).text());
    }

    /// With other bytes in place of its own.
    std::vector<Buffer> decode(std::string_view coded, uint64_t part = SP_ALL_PARTS) const {
        const std::vector<char> exact(coded.begin(), coded.end()); // so that sanitizers see its end
        std::vector<sp_rebuilt_stream> work;
        work.reserve(streams_.size());
        for (const Stream& stream : streams_) {
            work.push_back({stream.name.c_str(),
                            stream.type.c_str(),
                            stream.params,
                            stream.count,
                            entry(work.size()).contains("decodedBytes"),
                            {exact.data(), stream.name == SP_CLUSTERS ? exact.size() : 0}});
        }
        return codec().rebuild(work, part);
    }

private:
    const boost::json::object& entry(size_t index) const {
        return extension_.at("streams").at(index).as_object();
    }

    InputFiles files_;
    gltf::Container container_;
    boost::json::value root_;
    boost::json::object extension_;
    gltf::Source source_;
    std::vector<Stream> streams_;
};

class AfterEachEncoder : public Supercompress, public testing::WithParamInterface<std::string> {};

TEST_P(AfterEachEncoder, RandomMeshesComeBackExactly) {
    for (const char* effort : {"normal", "fast"}) {
        RandomMeshes random(static_cast<uint32_t>(GetParam().size() + std::strlen(effort)));
        file = GltfFile();
        for (int i = 0; i < 24; ++i) {
            file.place(random.any());
        }
        expect_lossless(GetParam(),
                        "{use: supercompress, with: {json: false, effort: " + std::string(effort) + "}}, ");
        for (const boost::json::value json = json_of(dir / "coded.glb");
             const auto& mesh : json.at("meshes").as_array()) {
            EXPECT_HOLDS(boost::json::serialize(mesh), "decodedBytes") << "the model was not used";
        }
    }
}

TEST_P(AfterEachEncoder, EveryTruncationIsRefused) {
    file.place(RandomMeshes(1).surface(7));
    const CodedPrimitive primitive(run(GetParam() + as_text, "coded.glb"));
    const std::string bytes = primitive.bytes();
    primitive.decode(bytes);
    for (size_t size = 0; size < bytes.size(); ++size) {
        EXPECT_THROW(primitive.decode(bytes.substr(0, size)), Error) << size;
    }
}

INSTANTIATE_TEST_SUITE_P(Supercompress, AfterEachEncoder,
                         testing::Values(compact, "{use: compact, with: {bits: 24, max_triangles: 128}}, ",
                                         rounding + "{use: dgf}, ",
                                         rounding + "{use: dgf}, {use: attribute-pack}, ",
                                         levels + "{use: compact}, ",
                                         levels + "{use: dgf}, {use: attribute-pack}, "),
                         [](const auto& given) { return std::to_string(given.index); });

TEST_F(Supercompress, ALargePrimitiveHasTheSameBytesAtAnyThreadCount) {
    file.place(patch(190));
    expect_lossless(compact);
    const auto one_thread = limit_threads(1);
    EXPECT_TRUE(read_text(run(compact + "{use: supercompress}, ", "alone.glb")) ==
                read_text(dir / "coded.glb"));
}

TEST_F(Supercompress, CopiesOfAPartCostFarLessThanOtherParts) {
    const auto size_of = [&](bool turns, float difference) {
        RandomMeshes random(2);
        Mesh mesh = random.copies(random.surface(16), 12, turns);
        for (float& coordinate : mesh["POSITION"]) {
            coordinate += random.number() * difference;
        }
        file = GltfFile();
        file.place(mesh);
        return static_cast<double>(
            expect_lossless("{use: octahedral}, {use: half-uv}, {use: compact, with: {bits: 22}}, "));
    };
    for (const bool turns : {false, true}) {
        EXPECT_LT(size_of(turns, 0), 0.7 * size_of(turns, 0.01F));
    }
}

TEST_F(Supercompress, EachPartDecodesAloneFromItsOwnBytes) {
    file.place(patch(40));
    for (const char* encoder : {"{use: compact}, ", "{use: dgf}, {use: attribute-pack}, ", "{use: dgf}, "}) {
        const fs::path path = run((levels + encoder).append(as_text), "coded.glb");
        const auto whole = read(path).primitives.at(0);
        const CodedPrimitive primitive(path);
        const gltf::CodedParts parts = primitive.parts();
        EXPECT_EQ(parts.layout().triangles, whole->triangle_count());
        ASSERT_GT(whole->parts().size(), 8U);
        for (const char* name : {"POSITION", "NORMAL", "TANGENT", "TEXCOORD_0"}) {
            std::vector<float> joined;
            for (size_t i = 0; i < whole->parts().size(); ++i) {
                const Primitive part = parts.read(i);
                EXPECT_EQ(part.triangle_count(), whole->parts()[i].triangle_count);
                std::ranges::copy(floats_of(part, name), std::back_inserter(joined));
            }
            EXPECT_TRUE(joined == floats_of(*whole, name)) << name;
        }
        EXPECT_HOLDS(error_of([&] { parts.read(whole->parts().size()); }), "no such part");

        std::string spoiled = primitive.bytes();
        std::fill(spoiled.begin() + spoiled.size() / 2, spoiled.end(), '\xff');
        EXPECT_NO_THROW(primitive.decode(spoiled, 0));
        EXPECT_THROW(primitive.decode(spoiled), Error);
    }
}

TEST_F(Supercompress, WhatHasNoModelIsCodedToo) {
    Mesh mesh = patch(40);
    std::vector<float> times(3000);
    std::vector<float> moves(3 * times.size());
    for (size_t i = 0; i < times.size(); ++i) {
        times[i] = moves[3 * i] = static_cast<float>(i) / 32;
    }
    std::vector<float> bulge(mesh["POSITION"].size());
    std::fill_n(bulge.begin(), 300, 0.5F);
    boost::json::value morphed = parse(file.primitive(mesh));
    morphed.set_at_pointer("/targets/0/POSITION", file.floats(bulge, 3));
    file.place(boost::json::serialize(morphed));
    const std::string positions = std::to_string(file.floats(mesh["POSITION"], 3));
    file.place(R"({"mode": 0, "attributes": {"POSITION": )" + positions + "}}");
    file.add(
        "/animations",
        R"({"channels": [{"sampler": 0, "target": {"node": 1, "path": "translation"}}], "samplers": [{"input": )" +
            std::to_string(file.floats(times, 1)) + R"(, "output": )" +
            std::to_string(file.floats(moves, 3)) + "}]}");
    file.add("/images",
             R"({"mimeType": "image/png", "bufferView": )" +
                 std::to_string(file.view(std::as_bytes(std::span(tiny_png().data(), tiny_png().size())))) +
                 "}");
    file.set("/extensions", R"({"ACME_note": {"text": "kept"}})");

    for (const std::string& nodes :
         {std::string(), std::string("{use: meshletize}, "), compact, rounding + "{use: dgf}, "}) {
        const uint64_t size = expect_lossless(nodes);
        EXPECT_LT(size, fs::file_size(dir / "plain.glb") / 2) << nodes;
        EXPECT_HOLDS(read_text(dir / "coded.glb"), tiny_png());

        const fs::path text = run(nodes + "{use: supercompress}, ", "coded.gltf");
        EXPECT_EQ(json_of(text).at("extensions"), file.json.at("extensions"));
        EXPECT_EQ(floats_of(*read(text).primitives[1], "POSITION"),
                  floats_of(*read(dir / "plain.glb").primitives[1], "POSITION"));
    }
}

TEST_F(Supercompress, AnyBytesComeBackAndNoPrefixOfThemDoes) {
    RandomMeshes random(3);
    for (uint32_t round = 0; round < 60; ++round) {
        const uint32_t stride = round % 3 == 0 ? 1 + random.below(300) : 1U << random.below(5);
        std::vector<std::byte> bytes(round == 0 ? 2'200'000 : 1 + random.below(1500));
        const uint32_t noise = round == 0 ? 1 : 1 + random.below(256);
        for (size_t i = 0; i < bytes.size(); ++i) {
            const uint32_t back = round % 2 == 0 ? stride : 37;
            bytes[i] = static_cast<std::byte>((i < back ? 0 : uint32_t(bytes[i - back])) +
                                              random.below(noise) * random.below(2));
        }
        const Buffer coded = codec().encode_bytes(bytes, stride);
        EXPECT_LE(coded.size(), bytes.size() + 12);
        EXPECT_GE(coded.size() * gltf::max_expansion_ratio, bytes.size()) << "a reader would refuse it";
        std::vector<std::byte> decoded(bytes.size());
        const auto decode = [&](size_t size) {
            codec().decode_bytes({{coded.data(), size}, decoded.data(), decoded.size()});
        };
        decode(coded.size());
        ASSERT_TRUE(decoded == bytes) << round;
        for (size_t size = 0; size < coded.size() && round < 10; ++size) {
            EXPECT_THROW(decode(size), Error);
        }
    }
}

TEST_F(Supercompress, DamageIsRefusedWithItsPlace) {
    file.place(RandomMeshes(4).surface(9));
    const fs::path path = run(compact + "{use: supercompress}, ", "coded.glb");
    const std::string whole = read_text(path);
    for (size_t size = 0; size < whole.size(); size += 7) {
        EXPECT_THROW(read(dir.write("cut.glb", whole.substr(0, size))), Error) << size;
    }
    const auto error_with = [&](const std::string& bytes) {
        return error_of([&] { read(dir.write("bad.glb", bytes)); });
    };
    const auto flipped = [&](size_t at) {
        return std::string(whole).replace(at, 1, 1, static_cast<char>(~whole[at]));
    };
    const size_t binary = whole.find(std::string("BIN\0", 4)) + 4;
    EXPECT_HOLDS(error_with(flipped(binary + 60)),
                 "bad.glb: mesh 0, primitive 0: the codec `scenepress.supercompress/1`: ");
    EXPECT_HOLDS(error_with(flipped(whole.size() - 100)),
                 "bad.glb: SCENEPRESS_codec: the codec `scenepress.supercompress/1`: ");

    boost::json::value outline = json_of(path);
    outline.set_at_pointer("/extensions/SCENEPRESS_codec/decodedBytes", 1 << 30);
    EXPECT_HOLDS(error_with(boost::json::serialize(outline)), "which the file cannot back");

    // No attributes and no later parts; then 65,536 triangles, one of all else, and 16 bytes of symbols.
    const std::string greedy = std::string("\0\0\x80\x80\x04\1\1\1\1\1\x10", 11) + std::string(16, '\0');
    const CodedPrimitive primitive(run(compact + as_text, "text.glb"));
    EXPECT_HOLDS(error_of([&] { primitive.decode(greedy); }), "more memory than its bytes can back");
}

TEST_F(Supercompress, TheChoiceOfCodecEndsWithTheFile) {
    file.place(patch(12));
    const fs::path path = run(compact + "{use: supercompress}, ", "coded.glb");
    EXPECT_FALSE(json_of(path).as_object().contains("meshes"));
    EXPECT_EQ(boost::json::serialize(read(path).document->json()).find("SCENEPRESS"), std::string::npos);
    EXPECT_EQ(validator_errors({path, run(compact + as_text, "text.glb")}), "");
    EXPECT_NO_THROW(
        run("{use: weld, id: a}, {use: supercompress, id: b}, {use: verify, from: [a, b]}, ", "same.glb"));
}

TEST_F(Supercompress, ATinyFileDoesNotGrow) {
    file.place(patch(1));
    const uint64_t size = expect_lossless("");
    EXPECT_LE(size, fs::file_size(dir / "plain.glb"));
}

uint64_t hash_of_values(const Scene& scene) {
    uint64_t hash = 0;
    const auto take = [&](const auto& values) {
        for (const std::byte byte : std::as_bytes(std::span(values))) {
            hash = (hash ^ static_cast<uint64_t>(byte)) * 0x100000001b3;
        }
    };
    for (const auto& primitive : scene.primitives) {
        take(floats_of(*primitive, "POSITION"));
        take(indices_of(*primitive));
        for (const Stream& stream : primitive->streams()) {
            if (stream.is_attribute()) {
                take(floats_of(*primitive, stream.name));
            }
        }
    }
    std::ranges::for_each(scene.views, [&](const Buffer& view) { take(view.bytes()); });
    return hash;
}

// The files have each kind of unit and prediction. Their values must never change, whatever becomes of the
// encoder.
TEST_F(Supercompress, TheFrozenFilesDecodeToTheSameValues) {
    for (const char* name : {"frozen.glb", "frozen-fast.glb"}) {
        EXPECT_EQ(hash_of_values(read(source_dir() / "tests/plugins/supercompress" / name)),
                  7210187012422282679U)
            << name;
    }
}

} // namespace
} // namespace scenepress::test
