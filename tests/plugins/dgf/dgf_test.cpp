#include "random_meshes.hpp"
#include "reference.hpp"
#include "scenepress/scene/decode.hpp"
#include "support/files.hpp"
#include "support/gltf_file.hpp"
#include "support/run.hpp"

#include <gtest/gtest.h>
#include <scenepress/types/dgf_reader.hpp>

#include <random>
#include <set>
#include <sstream>

namespace scenepress::test {
namespace {

namespace glsl = sp::glsl;

std::span<const std::byte, 128> block_at(std::span<const std::byte> stream, size_t index) {
    return stream.subspan(index * 128).first<128>();
}

/// Both of the product's decoders must give these.
void expect_decoded(const void* stream, uint32_t index, const ReferenceBlock& expected) {
    const sp_params params{};
    sp_cluster walked;
    sp::dgf::decode_block(params, stream, index, walked);
    const glsl::SpCluster cluster = glsl::sp_dgf_cluster(stream, params, index);
    ASSERT_EQ(walked.header.vertex_count * 3, expected.positions.size());
    ASSERT_EQ(walked.header.triangle_count * 3, expected.indices.size());
    ASSERT_EQ(walked.header.locator, expected.user_data);
    for (uint32_t i = 0; i < expected.positions.size(); ++i) {
        const auto bits = std::bit_cast<uint32_t>(expected.positions[i]);
        ASSERT_EQ(std::bit_cast<uint32_t>(walked.positions[i / 3][i % 3]), bits);
        ASSERT_EQ(std::bit_cast<uint32_t>(glsl::sp_dgf_vertex(cluster, params, i / 3).position[i % 3]), bits);
    }
    for (uint32_t i = 0; i < expected.indices.size(); ++i) {
        ASSERT_EQ(walked.triangles[i / 3][i % 3], expected.indices[i]);
        ASSERT_EQ(glsl::sp_dgf_triangle(cluster, params, i / 3)[i % 3], expected.indices[i]);
    }
}

/// `step` thins out the slow comparison of decoders. Every block is checked for conformance.
void expect_conforming(const Primitive& primitive, uint32_t step = 1) {
    const Stream& stream = primitive.get(SP_CLUSTERS);
    uint32_t triangles = 0;
    for (uint32_t i = 0; i < stream.count - stream.params.words[glsl::sp_dgf_float_blocks]; ++i) {
        const ReferenceBlock block = read_conforming(block_at(stream.buffer.bytes(), i));
        ASSERT_EQ(block.primitive_id_base, triangles);
        triangles += block.indices.size() / 3;
        if (i % step == 0) {
            expect_decoded(stream.buffer.data(), i, block);
        }
    }
}

/// The design's bound, worked out afresh.
double half_step(Mesh& mesh, int bits) {
    double longest = 0;
    for (size_t axis = 0; axis < 3; ++axis) {
        const auto along = [&](uint32_t index) { return double{mesh["POSITION"][3 * index + axis]}; };
        const auto [low, high] = std::ranges::minmax(mesh.indices, {}, along);
        longest = std::max(longest, along(high) - along(low));
    }
    return std::exp2(std::ceil(std::log2(longest / (std::exp2(bits - 1) - 1)))) / 2;
}

void expect_round_trip(Mesh mesh, const std::string& nodes, double bound) {
    const Primitive encoded = through(nodes, primitive_of(mesh.numbered()));
    validate(encoded);
    expect_conforming(encoded);
    std::vector<Triangle> lost_or_new;
    std::ranges::set_symmetric_difference(triangle_set(indices_of(encoded), floats_of(encoded, "_ID")),
                                          triangle_set(mesh.indices, mesh["_ID"]),
                                          std::back_inserter(lost_or_new));
    EXPECT_EQ(lost_or_new, std::vector<Triangle>());
    EXPECT_LE(largest_error(mesh, encoded, "POSITION"), bound);
}

TEST(Dgf, DecodesTheSdksBlocksBitForBit) {
    SKIP_WITHOUT_DATA();
    size_t blocks = 0;
    for (const auto& path : std::filesystem::directory_iterator(data_dir() / "vectors" / "dgf")) {
        if (path.path().extension() != ".dgf") {
            continue;
        }
        const std::string stream = read_text(path) + std::string(16, '\0');
        std::istringstream lines(read_text(std::filesystem::path(path).replace_extension(".jsonl")));
        uint32_t index = 0;
        for (std::string line; std::getline(lines, line); ++index, ++blocks) {
            SCOPED_TRACE(path.path().string() + " " + std::to_string(index));
            const auto json = parse(line);
            const auto& user_data = json.at("user_data");
            ReferenceBlock expected{.user_data = user_data.is_null() ? 0 : user_data.to_number<uint32_t>()};
            for (const auto& value : json.at("positions").as_array()) {
                expected.positions.push_back(value.to_number<float>());
            }
            for (const auto& value : json.at("indices").as_array()) {
                expected.indices.push_back(value.to_number<uint32_t>());
            }
            expect_decoded(stream.data(), index, expected);
            if (path.path().stem() != "geom-id-palette") {
                const auto reference = read_conforming(block_at(std::as_bytes(std::span(stream)), index));
                EXPECT_EQ(reference.indices, expected.indices);
                EXPECT_EQ(reference.positions, expected.positions);
            }
        }
    }
    EXPECT_GT(blocks, 300);
}

TEST(Dgf, TheConformanceCheckNoticesBrokenRules) {
    const Primitive square = through("{use: dgf}", primitive_of(patch(1)));
    const auto good = block_at(square.get(SP_CLUSTERS).buffer.bytes(), 0);
    ASSERT_NO_THROW(read_conforming(good));
    // The magic number, the vertex count, a width, a reserved bit and padding.
    for (const size_t bit : {0, 12, 64, 158, 800}) {
        std::array<std::byte, 128> block{};
        std::ranges::copy(good, block.begin());
        block[bit / 8] ^= std::byte{1} << bit % 8;
        EXPECT_THROW(read_conforming(block), std::runtime_error) << bit;
    }
}

TEST(Dgf, RandomMeshesComeBackAtAnyScaleAndPlace) {
    for (uint32_t seed = 0; seed < 300 && !HasFailure(); ++seed) {
        std::mt19937 random(seed);
        Mesh mesh = random_kind(random);
        const auto pick = [&](auto... options) {
            return std::array{options...}[random() % sizeof...(options)];
        };
        const float scale = pick(1.0F, 1.0F, 1e-6F, 1e-30F, 1e-40F, 1e7F, 1e33F);
        const float shift = pick(0.0F, 0.0F, -3.0F, 900.0F, -1e5F);
        for (float& value : mesh["POSITION"]) {
            value = (value + shift) * scale;
        }
        const int bits = pick(16, 16, 12, 2, 7, 19, 24);
        const std::string nodes = std::string(pick("", "", "{use: meshletize}, ")) +
                                  "{use: dgf, with: {bits: " + std::to_string(bits) +
                                  ", max_triangles: " + pick("64", "64", "32", "1") +
                                  ", effort: " + pick("normal", "normal", "max") + "}}" +
                                  pick("", ", {use: attribute-pack}");
        SCOPED_TRACE("seed " + std::to_string(seed) + ": " + nodes);
        expect_round_trip(mesh, nodes, half_step(mesh, bits));
    }
}

TEST(Dgf, BlocksFitWhereTheirExponentCannotGrow) {
    for (const float spike : {1e33F, 1e36F, 0x1p127F}) {
        Mesh mesh = patch(7);
        mesh["POSITION"][3 * 48 + 2] = spike;
        expect_round_trip(mesh, "{use: dgf}", half_step(mesh, 16));
    }
}

TEST(Dgf, MaxErrorIsKept) {
    for (const char* error : {"0", "1e-7", "0.003", "50"}) {
        expect_round_trip(patch(12, -3, 5), std::string("{use: dgf, with: {max_error: ") + error + "}}",
                          std::stod(error));
    }
}

TEST(Dgf, AMeshOfManyChunksIsTheSameAtAnyThreadCount) {
    Mesh mesh = patch(190);
    const auto bytes = [&](size_t threads, const char* name) {
        const auto limit = limit_threads(threads);
        return std::string(
            through("{use: dgf}, {use: attribute-pack}", primitive_of(mesh)).get(name).buffer.text());
    };
    EXPECT_TRUE(bytes(1, SP_CLUSTERS) == bytes(4, SP_CLUSTERS));
    EXPECT_TRUE(bytes(1, SP_PACKED) == bytes(4, SP_PACKED));
    expect_round_trip(mesh, "{use: dgf}", half_step(mesh, 16));
}

TEST(Dgf, BlocksStayWithinMeshlets) {
    const Primitive plain = primitive_of(patch(30).numbered());
    const Primitive meshlets = through("{use: meshletize}", plain);
    const Primitive blocks = through("{use: meshletize}, {use: dgf}", plain);
    const auto groups = [](const Primitive& primitive) {
        const auto indices = indices_of(primitive);
        const auto ids = floats_of(primitive, "_ID");
        const Buffer headers = read_cluster_headers(primitive);
        std::vector<std::multiset<Triangle>> result;
        std::span<const uint32_t> rest = indices;
        for (const sp_cluster_header& header : headers.as<sp_cluster_header>()) {
            result.push_back(triangle_set(rest.first(3 * size_t{header.triangle_count}), ids));
            rest = rest.subspan(3 * size_t{header.triangle_count});
        }
        return result;
    };
    const auto outer = groups(meshlets);
    ASSERT_GT(outer.size(), 5);
    for (const auto& block : groups(blocks)) {
        EXPECT_TRUE(
            std::ranges::any_of(outer, [&](const auto& m) { return std::ranges::includes(m, block); }));
    }
}

TEST(Dgf, SeamsBetweenGridsStayClosed) {
    Mesh small = patch(9, 0.1F, 0.2F, 0.03F);
    Mesh large = small;
    large["POSITION"][0] = -40;
    const auto places = [&](const char* seams) {
        const Scene scene =
            run_yaml(std::string("nodes: [{use: dgf, with: {seams: ") + seams + "}}]",
                     scene_of({primitive_of(small.numbered()), primitive_of(large.numbered())}))
                .scene;
        std::set<std::array<float, 4>> result;
        for (const auto& primitive : scene.primitives) {
            const auto ids = floats_of(*primitive, "_ID");
            const auto p = floats_of(*primitive, "POSITION");
            for (size_t v = 0; v < ids.size(); ++v) {
                result.insert({ids[v], p[3 * v], p[3 * v + 1], p[3 * v + 2]});
            }
        }
        return result.size();
    };
    EXPECT_EQ(places("true"), small.vertex_count() + 1);
    EXPECT_GT(places("false"), small.vertex_count() + 1);
}

TEST(Dgf, StandardHasNoFloatBlocksAndNoOriginOrNamesTheCause) {
    const auto encoded = [](const Mesh& mesh, const std::string& more) {
        return through("{use: dgf, with: {" + more + "}}", primitive_of(mesh));
    };
    const auto is_standard = [](const Primitive& primitive) {
        const sp_params& params = primitive.get(SP_CLUSTERS).params;
        return params.words[glsl::sp_dgf_float_blocks] == 0 &&
               glsl::sp_dgf_vector(params, glsl::sp_dgf_origin) == glm::vec3(0);
    };
    const Primitive plain = encoded(patch(30), "standard: true");
    EXPECT_TRUE(is_standard(plain));
    expect_conforming(plain);

    Mesh spiked = patch(20);
    spiked["POSITION"][2] = 100;
    EXPECT_FALSE(is_standard(encoded(spiked, "bits: 20")));
    EXPECT_HOLDS(error_of([&] { encoded(spiked, "bits: 20, standard: true"); }),
                 "too long for 16-bit offsets");
    EXPECT_TRUE(is_standard(encoded(spiked, "bits: 16, detail: false, standard: true")));

    const Mesh far = patch(20, 2000, 2001);
    EXPECT_FALSE(is_standard(encoded(far, "bits: 16")));
    EXPECT_HOLDS(error_of([&] { encoded(far, "standard: true"); }), "too far from zero");
}

TEST(Dgf, EveryBlockOfTheBenchScenesConforms) {
    SKIP_WITHOUT_DATA();
    size_t primitives = 0;
    for (const auto& file : scenes_in(data_dir() / "corpus/bench")) {
        SCOPED_TRACE(file.string());
        const Scene scene = run_yaml("nodes: [{use: weld}, {use: dgf}]", load_scene(file)).scene;
        for (const auto& primitive : scene.primitives) {
            if (primitive->find(SP_CLUSTERS)) {
                expect_conforming(*primitive, 64);
                ++primitives;
            }
        }
    }
    EXPECT_GT(primitives, 0);
}

TEST(AttributePack, IsLosslessForEveryFormat) {
    for (uint32_t seed = 0; seed < 100; ++seed) {
        std::mt19937 random(seed);
        const Primitive plain = with_random_attributes(random);
        const Primitive blocks = through("{use: dgf}", plain);
        const Primitive packed = through("{use: dgf}, {use: attribute-pack}", plain);
        validate(packed);
        ASSERT_TRUE(packed.find(SP_PACKED));
        const Primitive before = decode(blocks);
        const Primitive after = decode(packed);
        for (const Stream& stream : before.streams()) {
            ASSERT_TRUE(stream.buffer.text() == after.get(stream.name).buffer.text())
                << "seed " << seed << ", " << stream.name;
        }
    }
}

TEST(AttributePack, ShrinksSmoothAttributes) {
    const std::string nodes = "{use: octahedral}, {use: half-uv}, {use: dgf}";
    const Primitive plain = primitive_of(patch(60));
    const Primitive blocks = through(nodes, plain);
    EXPECT_LT(through(nodes + ", {use: attribute-pack}", plain).get(SP_PACKED).buffer.size(),
              (blocks.get("NORMAL").buffer.size() + blocks.get("TEXCOORD_0").buffer.size()) * 6 / 10);
}

TEST(AttributePack, EveryCutOfItsStreamsIsRefused) {
    const Primitive packed = through("{use: dgf}, {use: attribute-pack}", primitive_of(patch(5)));
    for (const char* name : {SP_CLUSTERS, SP_PACKED}) {
        // The last three bytes may only be there to fill a word.
        for (size_t size = 0; size + 3 < packed.get(name).buffer.size(); ++size) {
            Stream stream = packed.get(name);
            stream.buffer = Buffer::copy_of(stream.buffer.bytes().first(size));
            Primitive cut = packed;
            EXPECT_THROW((cut.set(stream), validate(cut)), Error) << name << " " << size;
        }
    }
}

} // namespace
} // namespace scenepress::test
