// What other nodes and the commands make of levels of detail.
#include "scenepress/scene/document.hpp"
#include "shapes.hpp"
#include "support/files.hpp"
#include "support/validator.hpp"

#include <boost/json/parse.hpp>
#include <scenepress/sdk.hpp>

namespace scenepress::test {
namespace {

using namespace testing;
namespace json = boost::json;

constexpr uint64_t ring_triangles = 2 * 24 * 24;

Primitive ring_with_levels() {
    return run_nodes(node("normals") + lod(128), Ring().primitive()).primitive;
}

class LodFiles : public Test {
protected:
    /// Writes what the nodes make of a scene.
    std::string write(const std::string& name, const std::string& nodes, const Scene& scene) const {
        run_yaml("nodes: [" + nodes + node("export", "path: '" + (dir / name).string() + "'") + "]", scene);
        return name;
    }

    std::string write(const std::string& name, const std::string& nodes,
                      const Primitive& primitive = Ring().primitive()) const {
        return write(name, nodes, scene_of({primitive}));
    }

    std::string succeed(const std::vector<std::string>& arguments) const {
        const Outcome outcome = run_cli(arguments, dir.path());
        EXPECT_EQ(outcome.status, 0) << outcome.out;
        EXPECT_EQ(outcome.err, "");
        return outcome.out;
    }

    json::value inspect(const std::string& name) const {
        return json::parse(succeed({"inspect", name, "--json"}));
    }

    TempDir dir;
};

TEST_F(LodFiles, InspectListsTheLevelsAndCountsTheFinest) {
    const json::value found =
        inspect(write("a.glb", lod(128) + node("dgf"), scene_of({Ring().primitive(), sheet(1)})));
    EXPECT_EQ(found.at("triangles"), ring_triangles + 2);
    const json::array& levels = found.at("levels").as_array();
    ASSERT_GT(levels.size(), 4U);
    EXPECT_EQ(levels[0].at("triangles"), ring_triangles + 2);
    for (size_t i = 1; i < levels.size(); ++i) {
        EXPECT_LT(levels[i].at("triangles").as_int64(), levels[i - 1].at("triangles").as_int64());
        EXPECT_GT(levels[i].at("error").to_number<double>(), levels[i - 1].at("error").to_number<double>());
    }
    EXPECT_HOLDS(succeed({"inspect", "a.glb"}), "largest error");
}

TEST_F(LodFiles, LevelsAreWithinTheirErrorsAndNotFarWithin) {
    for (const Primitive& input :
         {Ring().primitive(), Ring{.island_side = 2}.primitive(true), sheet(24, 0.2F), bush(400, 0.3F)}) {
        const json::value found = json::parse(
            succeed({"verify", write("in.glb", "", input), write("a.glb", lod(256), input), "--json"}));
        for (const char* level : {"level 1", "level 4"}) {
            const json::value& row = found.at("attributes").at(level);
            EXPECT_GT(row.at("error").to_number<double>(), row.at("bound").to_number<double>() / 4);
        }
    }
}

TEST_F(LodFiles, VerifyFindsAnErrorThatIsUnderstated) {
    Primitive primitive = run_nodes(lod(128), Ring().primitive()).primitive;
    auto parts = Levels(primitive).parts;
    std::ranges::for_each(parts, [](auto& part) { part.error /= 4; });
    Stream stream = primitive.get(SP_HIERARCHY);
    stream.buffer = Buffer::copy_of(parts);
    primitive.set(stream);
    const Outcome outcome =
        run_cli({"verify", write("in.glb", ""), write("a.glb", "", primitive)}, dir.path());
    EXPECT_EQ(outcome.status, 1);
    EXPECT_HOLDS(outcome.err, "level 1 is off by");
    succeed({"verify", "in.glb", "a.glb", "--set", "verify.levels=false"});
}

TEST_F(LodFiles, CompressingKeepsTheLevelsAndOtherFormatsGetTheFinest) {
    write("a.glb", node("normals") + lod(128) + node("dgf"));
    succeed({"compress", "a.glb", "again.glb"});
    EXPECT_EQ(inspect("again.glb").at("levels"), inspect("a.glb").at("levels"));
    succeed({"verify", "a.glb", "again.glb"});
    succeed({"run", "lod", "-i", "a.glb", "-o", "rebuilt.glb"});
    succeed({"verify", "a.glb", "rebuilt.glb"});
    succeed({"decompress", "a.glb", "plain.glb"});
    succeed({"verify", "a.glb", "plain.glb"});
    succeed({"run", "gct", "-i", "a.glb", "-o", "gct.gltf"});
    for (const char* name : {"plain.glb", "gct.gltf"}) {
        EXPECT_EQ(inspect(name).at("levels"), json::parse(R"([{"triangles":1152,"parts":0,"error":0.0}])"))
            << name;
    }
    const std::string to_gct = node("export", "dialect: gct, path: '" + (dir / "b.gltf").string() + "'");
    EXPECT_HOLDS(error_of([&] {
                     run_nodes(lod(128) + node("dgf", "max_triangles: 32") + to_gct, Ring().primitive());
                 }),
                 "put `cut` before the encoders");
}

TEST(LodNodes, ThoseThatNeedOneSurfaceTakeTheFinest) {
    const Primitive levels = ring_with_levels();
    for (const std::string& nodes :
         {node("normals", "overwrite: true"), node("tangents"), node("simplify", "ratio: 1"), node("cut"),
          node("decode", "side_streams: false"), node("prune", "side_streams: [hierarchy]"),
          node("prune", "side_streams: [parts]")}) {
        const Primitive result = run_nodes(nodes, levels).primitive;
        EXPECT_THAT(result.side_streams(), IsEmpty()) << nodes;
        EXPECT_EQ(sorted(all_triangles(result)), sorted(all_triangles(Ring().primitive()))) << nodes;
    }
    EXPECT_HOLDS(
        error_of([&] { run_nodes(node("dgf") + node("prune", "side_streams: [hierarchy]"), levels); }),
        "put `decode` first");
}

TEST(LodNodes, TheOthersKeepAllLevels) {
    const Primitive primitive = ring_with_levels();
    const Levels before(primitive);
    for (const char* name :
         {"weld", "dedup", "meshletize", "octahedral", "half-uv", "decode", "normals", "prune"}) {
        const Levels after(run_nodes(node(name), primitive).primitive);
        ASSERT_EQ(after.parts.size(), before.parts.size()) << name;
        EXPECT_EQ(sorted(after.triangles(after.roots())), sorted(before.triangles(before.roots()))) << name;
    }
}

void turn_over(sp::Primitive& primitive) {
    const auto indices = primitive.indices();
    primitive.set_indices(sp::Buffer::copy_of(std::vector(indices.rbegin(), indices.rend())));
}

void declare_unaware_nodes(sp::Plugin& plugin) {
    plugin.add(sp::Node{.name = "turn",
                        .run_primitive = [](const auto&, auto& primitive) { turn_over(primitive); }});
    plugin.add(sp::Node{.name = "turn-scene", .run_scene = [](const auto&, auto inputs) {
                            sp::Scene scene = sp::Scene::copy_of(inputs[0]);
                            sp::Primitive primitive = sp::Primitive::copy_of(scene.primitive(0));
                            turn_over(primitive);
                            scene.set_primitive(0, primitive);
                            return std::optional(std::move(scene));
                        }});
}

TEST(LodNodes, APluginThatKnowsNoLevelsCannotMixThem) {
    static constexpr sp_plugin plugin = sp::entry<declare_unaware_nodes>();
    Registry registry;
    registry.add(plugin, "the test");
    const auto run = [&](const std::string& name) {
        const Pipeline pipeline =
            parse_pipeline("nodes: [" + node(name) + "]", "p.yaml", {.in_memory = true});
        return run_plan(check_pipeline(pipeline, registry), {.scene = scene_of({ring_with_levels()})});
    };
    EXPECT_EQ(run("turn").scene.primitives[0]->triangle_count(), ring_triangles);
    EXPECT_HOLDS(error_of([&] { run("turn-scene"); }), "put `cut` before it");
}

TEST(Cut, MeetsABudgetWithTheLeastErrorOrWarns) {
    const Primitive levels = ring_with_levels();
    for (const uint64_t budget : {1000, 300, 100}) {
        const Primitive result =
            run_nodes(node("cut", "triangles: " + std::to_string(budget)), levels).primitive;
        EXPECT_THAT(result.triangle_count(), AllOf(Le(budget), Gt(budget / 3)));
        EXPECT_EQ(EdgeBalance().add(all_triangles(result)).open_edges(), 0U);
    }
    EXPECT_THAT(run_nodes(node("cut", "triangles: 1"), levels).report.nodes.back().warnings, SizeIs(1));
    EXPECT_THAT(run_nodes(node("cut", "triangles: 1"), sheet(4)).report.nodes.back().warnings, SizeIs(1));
}

Scene with_nodes(const Primitive& primitive, const std::string& nodes) {
    Scene scene(std::make_shared<const Document>(
        json::parse(R"({"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "materials": [{}],
            "meshes": [{"name": "ring", "primitives": [{"material": 0}]}], "nodes": )" +
                    nodes + "}")
            .as_object()));
    scene.primitives[0] = std::make_shared<const Primitive>(primitive);
    return scene;
}

TEST(Cut, ItsErrorIsADistanceInTheWorld) {
    const auto triangles = [levels = ring_with_levels()](const std::string& scale, const std::string& error) {
        const Scene scene = with_nodes(levels, R"([{"mesh": 0, "scale": [1, 1, )" + scale + "]}]");
        return run_yaml("nodes: [" + node("cut", "world_error: " + error) + "]", scene)
            .scene.primitives[0]
            ->triangle_count();
    };
    EXPECT_LT(triangles("1", "0.25"), ring_triangles / 2);
    EXPECT_EQ(triangles("8", "2"), triangles("1", "0.25"));
}

TEST_F(LodFiles, ACutIsWithinItsError) {
    const Primitive input = sheet(24, 0.2F);
    write("a.glb", lod(256) + node("cut", "world_error: 0.03"), input);
    EXPECT_LT(inspect("a.glb").at("triangles").as_int64(), 1152 / 2);
    succeed({"verify", write("in.glb", "", input), "a.glb", "--set", "verify.world_error=0.03"});
}

TEST_F(LodFiles, MsftLodSharesMaterialsAndLeavesChildrenAbove) {
    const Scene scene = with_nodes(
        ring_with_levels(), R"([{"mesh": 0, "children": [1]}, {"mesh": 0, "translation": [5, 0, 0]}])");
    const json::value file = json::parse(read_text(dir / write("a.gltf", node("cut", "lods: 2"), scene)));
    EXPECT_EQ(file.at("extensionsUsed"), json::parse(R"(["MSFT_lod"])"));
    EXPECT_THAT(file.at("materials").as_array(), SizeIs(1));
    const json::array& nodes = file.at("nodes").as_array();
    EXPECT_EQ(nodes[0], json::parse(R"({"children": [1, 2]})"));
    for (const json::value& placed : {nodes[1], nodes[2]}) {
        const auto indices_in = [&](const json::value& holder) {
            const json::value& mesh = file.at("meshes").at(holder.at("mesh").as_int64());
            return file.at("accessors")
                .at(mesh.at_pointer("/primitives/0/indices").as_int64())
                .at("count")
                .as_int64();
        };
        const json::array& ids = placed.at_pointer("/extensions/MSFT_lod/ids").as_array();
        ASSERT_THAT(ids, SizeIs(2));
        const json::value& middle = nodes.at(ids[0].as_int64());
        EXPECT_EQ(indices_in(placed), 3 * 1152);
        EXPECT_LE(indices_in(middle), indices_in(placed) / 4);
        EXPECT_LE(indices_in(nodes.at(ids[1].as_int64())), indices_in(middle) / 4);
        EXPECT_EQ(middle.as_object().contains("translation"), placed.as_object().contains("translation"));
        const json::array& coverages = placed.at_pointer("/extras/MSFT_screencoverage").as_array();
        ASSERT_THAT(coverages, SizeIs(3));
        EXPECT_GT(coverages[0].to_number<double>(), coverages[1].to_number<double>());
    }
    EXPECT_EQ(validator_errors({dir / "a.gltf"}), "");
}

} // namespace
} // namespace scenepress::test
