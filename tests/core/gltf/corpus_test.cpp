// Whole files: every feature of glTF, our own frozen ones, and gct's dialect.
#include "support/files.hpp"
#include "support/gltf_file.hpp"
#include "support/run.hpp"
#include "support/validator.hpp"

#include <scenepress/sdk/references.hpp>

#include <glm/geometric.hpp>
#include <glm/trigonometric.hpp>
#include <glm/vec3.hpp>
#include <gmock/gmock.h>

#include <set>

namespace scenepress::test {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;

void succeed(const std::vector<std::string>& arguments) {
    const Outcome outcome = run_cli(arguments);
    EXPECT_EQ(outcome.status, 0) << outcome.out << outcome.err;
}

/// A file's JSON without what says how its data is stored.
boost::json::value content_of(const fs::path& file) {
    boost::json::value json = json_of(file);
    const auto erase = [&](std::string_view owners, std::initializer_list<std::string_view> keys) {
        sp::for_each_at(json, owners, [&](boost::json::value& owner) {
            for (const std::string_view key : keys) {
                owner.as_object().erase(key);
            }
        });
    };
    const auto blank = [](boost::json::value& value) { value = nullptr; };
    sp::for_each_reference(json, "/accessors", blank);
    sp::for_each_at(json, "/meshes/*/primitives/*/attributes/*", blank);
    sp::for_each_at(json, "/meshes/*/primitives/*/targets/*/*", blank);
    sp::for_each_at(json, "/meshes/*/primitives/*", [](boost::json::value& primitive) {
        boost::json::value& extensions = primitive.as_object()["extensions"];
        (extensions.is_null() ? extensions.emplace_object() : extensions.as_object())
            .erase("KHR_draco_mesh_compression");
    });
    erase("", {"accessors", "buffers", "bufferViews", "extensionsUsed", "extensionsRequired"});
    erase("/asset", {"generator"});
    erase("/images/*", {"uri", "bufferView", "mimeType"});
    erase("/meshes/*/primitives/*", {"indices", "mode"});
    return json;
}

TEST(Corpus, EveryFeatureFileComesThroughIntactAndValid) {
    SKIP_WITHOUT_DATA();
    const TempDir dir;
    std::vector<fs::path> outputs;
    for (const fs::path& input : scenes_in(data_dir() / "corpus/features")) {
        SCOPED_TRACE(input);
        const fs::path folder = dir / input.parent_path().filename();
        const fs::path compressed = outputs.emplace_back(folder / "small.glb");
        const fs::path plain = outputs.emplace_back(folder / input.filename().replace_extension(".gltf"));
        succeed({"compress", input, compressed});
        succeed({"verify", input, compressed});
        succeed({"decompress", compressed, plain});
        EXPECT_EQ(content_of(plain), content_of(input));
        EXPECT_TRUE(std::ranges::equal(load_scene(plain).views, load_scene(input).views, {}, &Buffer::text,
                                       &Buffer::text));
    }
    EXPECT_GE(outputs.size(), 80U);
    EXPECT_EQ(validator_errors(outputs), "");
}

TEST(Corpus, EveryBenchSceneComesBackWithinItsBoundsAndValid) {
    SKIP_WITHOUT_DATA();
    const TempDir dir;
    std::vector<fs::path> outputs;
    for (const fs::path& input : scenes_in(data_dir() / "corpus/bench")) {
        SCOPED_TRACE(input);
        const fs::path compressed = outputs.emplace_back(dir / input.stem() / "small.glb");
        const fs::path plain = outputs.emplace_back(dir / input.stem() / "plain.glb");
        succeed({"compress", input, compressed});
        succeed({"verify", input, compressed});
        succeed({"decompress", compressed, plain});
        EXPECT_TRUE(content_of(plain) == content_of(input));
        EXPECT_EQ(triangle_count(load_scene(plain)), triangle_count(load_scene(compressed)));
    }
    EXPECT_GE(outputs.size(), 28U);
    EXPECT_EQ(validator_errors(outputs), "");
}

// These files are never rewritten. A new type, or a new version of one, adds a file made from source.glb.
TEST(Frozen, EveryBuiltInTypeHasAFileThatStillDecodes) {
    const fs::path folder = source_dir() / "tests/core/gltf/frozen";
    std::set<std::string> types;
    for (const auto& entry : fs::directory_iterator(folder)) {
        succeed({"verify", folder / "source.glb", entry.path()});
        for (const auto& primitive : load_scene(entry.path()).primitives) {
            for (const Stream& stream : primitive->streams()) {
                types.insert(stream.type);
            }
            for (const Stream& stream : primitive->side_streams()) {
                types.insert(stream.type);
            }
        }
    }
    for (const auto& [id, type] : built_registry().types().all()) {
        EXPECT_TRUE(types.contains(id)) << id;
    }
}

fs::path gct_file(const std::string& name) {
    return data_dir() / "vectors/gct" / (name + ".gltf");
}

/// The largest distance of an attribute from that of the water bottle's vertex with the nearest attributes.
struct BottleErrors {
    float position = 0;
    float normal = 0;
    float uv = 0;
};

BottleErrors errors_from_bottle(const fs::path& file) {
    using Vertex = std::array<glm::vec3, 3>;
    const auto vertices_of = [](const fs::path& path) {
        const Primitive primitive = *load_scene(path).primitives.at(0);
        const auto p = floats_of(primitive, "POSITION");
        const auto n = floats_of(primitive, "NORMAL");
        const auto t = floats_of(primitive, "TEXCOORD_0");
        std::vector<Vertex> vertices;
        vertices.reserve(primitive.vertex_count());
        for (size_t i = 0; i < primitive.vertex_count(); ++i) {
            vertices.push_back({{{t[2 * i], t[2 * i + 1], 0},
                                 {p[3 * i], p[3 * i + 1], p[3 * i + 2]},
                                 {n[3 * i], n[3 * i + 1], n[3 * i + 2]}}});
        }
        std::ranges::sort(vertices, {}, [](const Vertex& vertex) { return vertex[0].x; });
        return vertices;
    };
    const std::vector<Vertex> source = vertices_of(gct_file("source"));
    BottleErrors largest;
    for (const Vertex& vertex : vertices_of(file)) {
        const auto at_u = [&](float offset) {
            return std::ranges::lower_bound(source, vertex[0].x + offset, {},
                                            [](const Vertex& other) { return other[0].x; });
        };
        glm::vec3 best(1);
        for (auto other = at_u(-0.001F), end = at_u(0.001F); other != end; ++other) {
            const glm::vec3 errors(distance(vertex[0], (*other)[0]), distance(vertex[1], (*other)[1]),
                                   distance(vertex[2], (*other)[2]));
            best = dot(errors, {50, 100, 1}) < dot(best, {50, 100, 1}) ? errors : best;
        }
        largest = {std::max(largest.position, best.y), std::max(largest.normal, best.z),
                   std::max(largest.uv, best.x)};
    }
    return largest;
}

TEST(Gct, ReadsWhatMeshconvWrote) {
    SKIP_WITHOUT_DATA();
    const TempDir dir;
    std::vector<fs::path> outputs;
    for (const std::string name : {"dgf12-n20t11b1-fixed", "dgf16-n21t11-half", "n31-t31"}) {
        SCOPED_TRACE(name);
        const Primitive primitive = *load_scene(gct_file(name)).primitives.at(0);
        EXPECT_EQ(primitive.triangle_count(), 4510U);
        EXPECT_EQ(primitive.find(SP_CLUSTERS) != nullptr, name.starts_with("dgf"));
        EXPECT_EQ(floats_of(primitive, "TANGENT").size(), primitive.vertex_count() * 4);
        const BottleErrors errors = errors_from_bottle(gct_file(name));
        EXPECT_LT(errors.position, 0.0003);
        EXPECT_LT(errors.normal, glm::radians(0.8));
        EXPECT_LT(errors.uv, 0.0007);

        succeed({"decompress", gct_file(name), outputs.emplace_back(dir / (name + ".glb"))});
    }
    EXPECT_EQ(validator_errors(outputs), "");
}

TEST(Gct, OursIsSmallerThanMeshconvsAndMoreExact) {
    SKIP_WITHOUT_DATA();
    const TempDir dir;
    const fs::path theirs = gct_file("dgf12-n20t11b1-fixed");
    succeed({"run", "gct", "-i", gct_file("source"), "-o", dir / "ours.gltf"});
    succeed({"verify", gct_file("source"), theirs});
    succeed({"verify", gct_file("source"), dir / "ours.gltf"});
    EXPECT_LT(fs::file_size(dir / "ours.bin"), fs::file_size(fs::path(theirs).replace_extension(".bin")));
    EXPECT_LT(errors_from_bottle(dir / "ours.gltf").normal, errors_from_bottle(theirs).normal / 3);

    const auto description = [](const boost::json::value& json, const char* attribute) {
        const size_t index =
            json.at_pointer("/meshes/0/primitives/0/attributes").at(attribute).to_number<size_t>();
        const boost::json::value& accessor = json.at("accessors").at(index);
        const boost::json::value& type = accessor.at_pointer("/extensions/GCT_EXTENDED_TYPE");
        return boost::json::array{accessor.at("componentType"), accessor.at("type"), type.at("type"),
                                  type.at("component_size"), type.at("decoded_component_count")};
    };
    for (const char* attribute : {"POSITION", "NORMAL", "TEXCOORD_0"}) {
        EXPECT_EQ(description(json_of(dir / "ours.gltf"), attribute),
                  description(json_of(theirs), attribute));
    }
}

TEST(Gct, NormalsWithoutTangentsAndOtherAttributesComeBack) {
    const TempDir dir;
    GltfFile file;
    const Mesh mesh = patch(12).numbered();
    file.place(mesh);
    file.place(triangles({0, 0, 0, 1, 0, 0, 0, 1, 0}, {0, 1, 2}));
    succeed({"run", "gct", "-i", file.write(dir / "in.gltf"), "-o", dir / "é 1.gltf"});
    succeed({"verify", dir / "in.gltf", dir / "é 1.gltf"});
    EXPECT_THAT(read_text(dir / "é 1.gltf"),
                testing::AllOf(HasSubstr(R"("N31")"), testing::Not(HasSubstr("%"))));
    const Scene scene = load_scene(dir / "é 1.gltf");
    EXPECT_LT(largest_error(mesh, *scene.primitives[0], "NORMAL"), glm::radians(0.26));
    EXPECT_LE(largest_error(mesh, *scene.primitives[0], "POSITION"), 1.0 / 2048);
    EXPECT_EQ(triangle_count(scene), 12U * 12 * 2 + 1);
}

TEST(Gct, ABlockVertexMayHaveOtherAttributesAtEachCorner) {
    const TempDir dir;
    GltfFile file;
    file.place(patch(1).numbered());
    succeed({"run", "gct", "-i", file.write(dir / "in.gltf"), "-o", dir / "a.gltf"});
    const Primitive before = *load_scene(dir / "a.gltf").primitives[0];

    const boost::json::value json = json_of(dir / "a.gltf");
    const auto& indices =
        json.at("accessors").at(json.at_pointer("/meshes/0/primitives/0/indices").to_number<size_t>());
    const auto offset = json.at("bufferViews")
                            .at(indices.at("bufferView").to_number<size_t>())
                            .at("byteOffset")
                            .to_number<size_t>();
    std::string bytes = read_text(dir / "a.bin");
    bytes.replace(offset + 6, 6, 6, '\0'); // the second triangle takes all its attributes from vertex 0
    dir.write("a.bin", bytes);

    const Primitive after = *load_scene(dir / "a.gltf").primitives[0];
    const auto at_corners = [](const Primitive& primitive, const char* name, size_t components) {
        std::vector<float> values;
        for (const uint32_t vertex : indices_of(primitive)) {
            values.push_back(floats_of(primitive, name).at(vertex * components));
        }
        return values;
    };
    std::vector<float> ids = at_corners(before, "_ID", 1);
    std::fill(ids.begin() + 3, ids.end(), floats_of(before, "_ID")[0]);
    EXPECT_EQ(at_corners(after, "_ID", 1), ids);
    EXPECT_EQ(at_corners(after, "POSITION", 3), at_corners(before, "POSITION", 3));
}

TEST(Gct, RefusesByNameWhatItCannotHold) {
    const TempDir dir;
    GltfFile file;
    file.place(patch(30));
    file.write(dir / "in.gltf");
    const char* cases[][4] = {
        {"default", "a.gltf", "export.dialect=gct", "leave out `attribute-pack`"},
        {"meshlets", "a.gltf", "export.dialect=gct", "cannot hold the type scenepress.meshlets/1"},
        {"gct", "a.gltf", "dgf.max_triangles=64", "more than 32 triangles"},
        {"gct", "a.glb", "dgf.bits=12", "only .gltf"}};
    for (const auto& [pipeline, output, setting, message] : cases) {
        const Outcome outcome =
            run_cli({"run", pipeline, "-i", "in.gltf", "-o", output, "--set", setting}, dir.path());
        EXPECT_EQ(outcome.status, 1);
        EXPECT_THAT(outcome.err, HasSubstr(message));
    }
}

} // namespace
} // namespace scenepress::test
