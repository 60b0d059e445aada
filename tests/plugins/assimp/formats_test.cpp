#include "support/files.hpp"
#include "support/gltf_file.hpp"
#include "support/run.hpp"
#include "support/validator.hpp"

#include "scenepress/image/image.hpp"
#include "scenepress/scene/document.hpp"
#include "scenepress/scene/transforms.hpp"

#include <glm/glm.hpp>
#include <gmock/gmock.h>

namespace scenepress::test {
namespace {

namespace fs = std::filesystem;
using namespace std::string_literals;
using testing::ElementsAre;
using testing::FloatNear;
using testing::HasSubstr;
using testing::Pointwise;

const std::string triangle_obj =
    "v 0 0 0\nv 1 0 0\nv 0 2 3\nvt 0 0\nvt 1 0\nvt 0 0.25\nusemtl m\nf 1/1 2/2 3/3\n";
const std::string ply_header =
    "ply\nformat ascii 1.0\nelement vertex 3\nproperty float x\nproperty float y\nproperty float z\n";

std::string sample(const char* name) {
    return read_text(source_dir() / "tests/plugins/assimp" / name);
}

std::string replaced(std::string text, std::string_view old, std::string_view with) {
    return text.replace(text.find(old), old.size(), with);
}

std::string png_of(std::vector<uint8_t> row) {
    Image image(row.size() / 4, 1);
    image.pixels = std::move(row);
    const auto file = encode_png(image);
    return {reinterpret_cast<const char*>(file.data()), file.size()};
}

auto near(const std::vector<float>& values) {
    return Pointwise(FloatNear(1e-4f), values);
}

auto within_microns(const std::vector<double>& values) {
    return Pointwise(testing::DoubleNear(2e-6), values);
}

const std::vector<double> far_points{500000.123, -5400000.123, 300,          500000.223, -5400000.123,
                                     300,        500000.123,   -5400000.223, 300.001};

/// The three far points, one a line.
std::string far_lines(const std::string& before, const std::string& after = "") {
    return before + "500000.123 -5400000.123 300" + after + "\n" + before + "5.00000223e5 -5400000.123 +300" +
           after + "\n" + before + "500000.123 -5400000.223 300.001" + after + "\n";
}

class Formats : public testing::Test {
protected:
    Outcome run(const fs::path& input, std::vector<std::string> options = {}) {
        outputs.push_back(dir / (std::to_string(outputs.size()) + ".glb"));
        const fs::path pipeline = dir.write("plain.yaml", "nodes: [{use: import}, {use: export}]");
        options.insert(options.begin(),
                       {"run", pipeline.string(), "-i", input.string(), "-o", outputs.back().string()});
        return run_cli(options);
    }

    void import(const fs::path& name, std::string_view content,
                const std::vector<std::string>& options = {}) {
        const Outcome outcome = run(dir.write(name, content), options);
        report = outcome.out + outcome.err;
        if (outcome.status != 0) {
            throw std::runtime_error(report);
        }
        scene = load_scene(outputs.back());
    }

    std::string failure(const fs::path& name, std::string_view content) {
        const Outcome outcome = run(dir.write(name, content));
        EXPECT_EQ(outcome.status, 1);
        return outcome.err;
    }

    const boost::json::value& at(const std::string& pointer) const {
        return scene.document->value().at_pointer(pointer);
    }
    size_t index(const std::string& pointer) const { return at(pointer).to_number<size_t>(); }
    std::vector<float> floats(std::string_view name) const {
        return floats_of(*scene.primitives.at(0), name);
    }

    std::vector<uint8_t> pixels(const std::string& slot) const {
        const size_t image =
            index("/textures/" + std::to_string(index("/materials/0/" + slot + "/index")) + "/source");
        return decode_image(scene.views.at(index("/images/" + std::to_string(image) + "/bufferView")).bytes())
            .pixels;
    }

    /// The box around the first primitive, in the world, at each node that has a mesh.
    std::vector<float> boxes() const {
        const auto worlds = world_transforms(*scene.document, local_transforms(*scene.document));
        const std::vector<float> p = floats("POSITION");
        std::vector<float> result;
        for (size_t node = 0; node < worlds.size(); ++node) {
            if (at("/nodes").at(node).as_object().contains("mesh")) {
                glm::vec3 low(1e30f);
                glm::vec3 high(-1e30f);
                for (size_t i = 0; i < p.size(); i += 3) {
                    const glm::vec3 point(worlds[node] * glm::dvec4(p[i], p[i + 1], p[i + 2], 1));
                    low = glm::min(low, point);
                    high = glm::max(high, point);
                }
                result.insert(result.end(), {low.x, low.y, low.z, high.x, high.y, high.z});
            }
        }
        return result;
    }

    /// Every vertex of every node, in the world.
    std::vector<double> world_positions() const {
        const auto worlds = world_transforms(*scene.document, local_transforms(*scene.document));
        std::vector<double> result;
        for (size_t node = 0; node < worlds.size(); ++node) {
            if (const auto* mesh = at("/nodes").at(node).as_object().if_contains("mesh")) {
                const auto p = floats_of(*scene.primitives.at(mesh->to_number<size_t>()), "POSITION");
                for (size_t i = 0; i < p.size(); i += 3) {
                    const glm::dvec4 point = worlds[node] * glm::dvec4(p[i], p[i + 1], p[i + 2], 1);
                    result.insert(result.end(), {point.x, point.y, point.z});
                }
            }
        }
        return result;
    }

    TempDir dir;
    std::vector<fs::path> outputs;
    Scene scene;
    std::string report;
};

TEST_F(Formats, FbxInCentimetresWithZUpAndPivots) {
    import("box.FBX", sample("pivoted_box.fbx"));
    // 100 x 200 x 300 cm, turned a quarter about a pivot at x = 100, with Z becoming Y.
    EXPECT_THAT(boxes(), near({-1, 0, 0, 1, 3, 1}));

    const auto& channels = at("/animations/0/channels").as_array();
    const auto turning = std::ranges::find_if(
        channels, [](const auto& c) { return c.at_pointer("/target/path") == "rotation"; });
    ASSERT_NE(turning, channels.end());
    const auto& sampler = at("/animations/0/samplers").at(turning->at("sampler").to_number<size_t>());
    EXPECT_NEAR(floats_of(scene, sampler.at("input")).back(), 2, 1e-4);

    // At its last key the box has made a half turn about the same pivot.
    boost::json::value posed = scene.document->value();
    for (const auto& channel : channels) {
        const auto values = floats_of(
            scene, at("/animations/0/samplers").at(channel.at("sampler").to_number<size_t>()).at("output"));
        const auto& path = channel.at_pointer("/target/path").as_string();
        posed.at("nodes").at(channel.at_pointer("/target/node").to_number<size_t>()).as_object()[path] =
            boost::json::array(values.end() - (path == "rotation" ? 4 : 3), values.end());
    }
    scene.document = std::make_shared<Document>(posed.as_object());
    EXPECT_THAT(boxes(), near({1, 0, 0, 2, 3, 2}));
    EXPECT_EQ(validator_errors(outputs), "");
}

TEST_F(Formats, OverridesReplaceWhatTheFileSays) {
    import("metres.fbx", replaced(sample("pivoted_box.fbx"), "\"Number\", \"\",1", "\"Number\", \"\",100"));
    EXPECT_THAT(boxes(), near({-100, 0, 0, 100, 300, 100}));
    import("box.fbx", sample("pivoted_box.fbx"), {"--set", "import.scale=0.001", "--set", "import.up=y"});
    EXPECT_THAT(boxes(), near({-0.1f, -0.1f, 0, 0.1f, 0, 0.3f}));
    import("a.obj", triangle_obj, {"--set", "import.scale=2", "--set", "import.up=z"});
    EXPECT_THAT(boxes(), near({0, 0, -4, 2, 6, 0}));
    import("a.obj", triangle_obj, {"--set", "import.up=-x"});
    EXPECT_THAT(boxes(), near({0, -1, 0, 2, 0, 3}));
}

TEST_F(Formats, PrintingFormatsStateTheirUnit) {
    const std::string amf =
        R"(<?xml version="1.0" encoding="UTF-8"?><amf unit="inch"><object id="1"><mesh><vertices>
        <vertex><coordinates><x>0</x><y>0</y><z>0</z></coordinates></vertex>
        <vertex><coordinates><x>100</x><y>0</y><z>0</z></coordinates></vertex>
        <vertex><coordinates><x>0</x><y>0</y><z>200</z></coordinates></vertex>
        </vertices><volume><triangle><v1>0</v1><v2>1</v2><v3>2</v3></triangle></volume></mesh></object></amf>)";
    import("a.amf", amf);
    EXPECT_THAT(boxes(), near({0, 0, 0, 2.54f, 5.08f, 0}));
    import("a.amf", replaced(amf, " unit=\"inch\"", ""));
    EXPECT_THAT(boxes(), near({0, 0, 0, 0.1f, 0.2f, 0}));
}

TEST_F(Formats, ColladaKeepsInstancesShearAndNames) {
    import("a.dae", sample("instances.dae"));
    EXPECT_EQ(scene.primitives.size(), 1u);
    EXPECT_THAT(boxes(), near({1, 0, 0, 1.5f, 0.5f, 0, 0, 0, 0, 1, 0.5f, 0}));
    // Both nodes are called "Twin", and only the first is animated.
    const std::string animated = "/nodes/" + std::to_string(index("/animations/0/channels/0/target/node"));
    EXPECT_EQ(at(animated + "/name"), "Twin");
    EXPECT_EQ(at(animated + "/translation/0").to_number<double>(), 2);
    EXPECT_EQ(at("/animations/0/channels").as_array().size(), 3u);
    EXPECT_EQ(at("/cameras/0/type"), "perspective");
    EXPECT_NEAR(at("/cameras/0/perspective/yfov").to_number<double>(), glm::radians(60.0), 1e-4);
    EXPECT_EQ(at("/extensions/KHR_lights_punctual/lights/0/type"), "point");
    EXPECT_EQ(validator_errors(outputs), "");
}

TEST_F(Formats, SkinsKeepEveryInfluenceAndMorphsBecomeOffsets) {
    import("a.fbx", sample("skin_and_morph.fbx"));
    EXPECT_THAT(floats("targets/0/POSITION"), near({0, 0, 0, 0, 0, 5, 0, 0, 0}));
    EXPECT_THAT(floats("WEIGHTS_0"), near({0.4f, 0.2f, 0.2f, 0.1f, 1, 0, 0, 0, 1, 0, 0, 0}));
    EXPECT_THAT(floats("WEIGHTS_1"), near({0.1f, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0}));
    // The last vertex has no weights, and follows the mesh's node.
    const auto joint = static_cast<size_t>(floats("JOINTS_0")[8]);
    EXPECT_EQ(at("/nodes").at(index("/skins/0/joints/" + std::to_string(joint))).at("name"),
              "unweighted vertices");
    EXPECT_EQ(at("/animations/0/channels/0/target/path"), "weights");
    EXPECT_THAT(floats_of(scene, at("/animations/0/samplers/0/output")), near({0, 1}));
    EXPECT_EQ(validator_errors(outputs), "");
}

TEST_F(Formats, MtlBecomesMetallicRoughness) {
    const std::string bottom_up_tga = "\0\0\x0A\0\0\0\0\0\0\0\0\0\2\0\1\0\x18\0\x81\x1E\x14\x0A"s;
    const std::string bmp = "BM\0\0\0\0\0\0\0\0\x36\0\0\0\x28\0\0\0\1\0\0\0\2\0\0\0\1\0\x18\0"s +
                            std::string(24, '\0') + "\3\2\1\0\6\5\4\0"s;
    dir.write("maps/Colour é.tga", bottom_up_tga);
    dir.write("glow.bmp", bmp);
    dir.write("mask.png", png_of({0, 0, 0, 255, 255, 255, 255, 255}));
    dir.write("rough.png", png_of({70, 70, 70, 255}));
    dir.write("metal.png", png_of({200, 200, 200, 255}));
    dir.write("bump.png", png_of({128, 128, 255, 255}));
    dir.write("a.mtl", "\xEF\xBB\xBFnewmtl m\r\nKd 1 0.5 1\r\nmap_Kd maps\\Colour é.tga\r\nmap_d "
                       "mask.png\r\nmap_Pr rough.png\r\n"
                       "map_Pm metal.png\r\nmap_Bump bump.png\r\nmap_Ke "
                       "C:\\Users\\someone\\glow.bmp\r\nmap_Ks shine.png\r\n");
    import("a.OBJ", "mtllib a.mtl\n" + triangle_obj, {"--depfile", (dir / "a.d").string()});

    EXPECT_THAT(floats("TEXCOORD_0"), near({0, 1, 1, 1, 0, 0.75f}));
    EXPECT_EQ(at("/materials/0/pbrMetallicRoughness/baseColorFactor/1").to_number<double>(), 0.5);
    EXPECT_EQ(at("/materials/0/alphaMode"), "MASK");
    EXPECT_THAT(pixels("pbrMetallicRoughness/baseColorTexture"), ElementsAre(10, 20, 30, 0, 10, 20, 30, 255));
    EXPECT_THAT(pixels("pbrMetallicRoughness/metallicRoughnessTexture"), ElementsAre(255, 70, 200, 255));
    EXPECT_THAT(pixels("normalTexture"), ElementsAre(128, 128, 255, 255));
    EXPECT_THAT(pixels("emissiveTexture"), ElementsAre(4, 5, 6, 255, 1, 2, 3, 255));
    EXPECT_THAT(report, HasSubstr("shine.png"));
    EXPECT_THAT(read_text(dir / "a.d"), testing::AllOf(HasSubstr("a.mtl"), HasSubstr("mask.png")));
    EXPECT_EQ(validator_errors(outputs), "");
}

TEST_F(Formats, TexturesThatCannotBeCarriedAreNamed) {
    dir.write("cut.tga", "\0\0\2\0\0\0\0\0\0\0\0\0\2\0\1\0\x18\0\1"s);
    dir.write("height.png", png_of({90, 90, 90, 255}));
    dir.write("a.mtl", "newmtl m\nmap_Kd gone.png\nmap_Ke cut.tga\nbump height.png\n");
    import("a.obj", "mtllib a.mtl\n" + triangle_obj);
    EXPECT_THAT(report, testing::AllOf(HasSubstr("not found: gone.png"),
                                       HasSubstr("cut.tga: the file is cut short"), HasSubstr("height.png")));
    EXPECT_TRUE(scene.document->list("images").empty());
}

TEST_F(Formats, FilesOutsideTheInputsFolderNeedRoot) {
    dir.write("outside.png", png_of({1, 2, 3, 255}));
    dir.write("outside.mtl", "newmtl m\n");
    dir.write("in/a.mtl", "newmtl m\nmap_Kd ..\\outside.png\n");
    EXPECT_THAT(failure("in/a.obj", "mtllib ../outside.mtl\n" + triangle_obj), HasSubstr("`root`"));
    EXPECT_THAT(failure("in/a.obj", "mtllib a.mtl\n" + triangle_obj), HasSubstr("`root`"));
    import("in/a.obj", "mtllib a.mtl\n" + triangle_obj, {"--set", "import.root=" + dir.path().string()});
    EXPECT_THAT(pixels("pbrMetallicRoughness/baseColorTexture"), ElementsAre(1, 2, 3, 255));
}

TEST_F(Formats, PolygonsLinesAndUtf16) {
    std::string utf16 = "\xFE\xFF";
    for (const char c : "v 0 0 0\nv 2 0 0\nv 2 2 0\nv 1 0.5 0\nf 1 2 3 4\nl 1 3\n"s) {
        utf16 += {'\0', c};
    }
    import("a.obj", utf16);
    ASSERT_EQ(scene.primitives.size(), 2u);
    EXPECT_EQ(scene.primitives[0]->triangle_count(), 2u);
    EXPECT_EQ(scene.primitives[1]->mode(), 1u);
}

TEST_F(Formats, ObjAndMtlMayBeIndentedAndTerse) {
    dir.write("a.mtl", "  newmtl m\n\tKd 1 .5 0\n");
    import("a.obj", "mtllib a.mtl\n  v 0 0 0 1 1 1 1\nv .5 0 0 1 1 1 # a comment\n\tv 0 \\\n2 3 1 1 1\n"
                    "vt .25\n  usemtl m\n  f 1/1 -2/-1 3/1\n");
    EXPECT_THAT(floats("POSITION"), near({0, 0, 0, 0.5f, 0, 0, 0, 2, 3}));
    EXPECT_THAT(floats("TEXCOORD_0"), near({0.25f, 1, 0.25f, 1, 0.25f, 1}));
    EXPECT_EQ(at("/materials/0/pbrMetallicRoughness/baseColorFactor/1").to_number<double>(), 0.5);
}

TEST_F(Formats, StlMayBeInCapitals) {
    import("a.stl", "SOLID Part\r\nFACET NORMAL 1 0 0\r\nOUTER LOOP\r\nVERTEX 0 0 0\r\nVERTEX 0 1E+0 0\r\n"
                    "VERTEX 0 0 1\r\nENDLOOP\r\nENDFACET\r\nENDSOLID Part\r\n");
    EXPECT_THAT(boxes(), near({0, 0, 0, 0, 1, 1}));
    EXPECT_EQ(at("/nodes/1/name"), "Part");
}

TEST_F(Formats, PlyKeepsWhatItsFacesCarry) {
    dir.write("scan 1.png", png_of({1, 2, 3, 255}));
    const std::string header = replaced(ply_header, "element", "comment TextureFile  scan 1.png \nelement") +
                               "element face 2\nproperty list uchar uchar vertex_indices\n"
                               "property list uchar float texcoord\nproperty uchar green\nend_header\n";
    const auto bytes = [](const std::vector<float>& values) {
        return std::string(reinterpret_cast<const char*>(values.data()), 4 * values.size());
    };
    for (const std::string& file :
         {header + "0 0 0\n1 0 0\n0 1 0\n3 0 1 2 6 0 0 1 0 0 1 0\n3 2 1 0 6 .5 .5 1 1 0 1 51\n",
          replaced(header, "ascii", "binary_little_endian") + bytes({0, 0, 0, 1, 0, 0, 0, 1, 0}) +
              "\3\0\1\2\6"s + bytes({0, 0, 1, 0, 0, 1}) + "\0\3\2\1\0\6"s + bytes({0.5f, 0.5f, 1, 1, 0, 1}) +
              "\x33"}) {
        import("a.ply", file);
        EXPECT_THAT(floats("POSITION"), near({0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 1, 0, 1, 0, 0, 0, 0, 0}));
        EXPECT_THAT(floats("TEXCOORD_0"), near({0, 1, 1, 1, 0, 0, 0.5f, 0.5f, 1, 0, 0, 0}));
        EXPECT_EQ(floats("COLOR_0").at(1), 0);
        EXPECT_NEAR(floats("COLOR_0").at(13), 0.2, 1e-6);
        EXPECT_THAT(pixels("pbrMetallicRoughness/baseColorTexture"), ElementsAre(1, 2, 3, 255));
    }
}

TEST_F(Formats, PlyNeedsNoFinalNewline) {
    import("a.ply", ply_header + "end_header\n0.0625 0.0625 0.0625\n1.111111111 0 0\n0 1 2");
    EXPECT_THAT(floats("POSITION"), near({0.0625F, 0.0625F, 0.0625F, 1.111111F, 0, 0, 0, 1, 2}));
}

TEST_F(Formats, PlyWithoutFacesIsAPointCloud) {
    import("a.ply",
           ply_header +
               "property uchar red\nproperty uchar green\nproperty uchar blue\nproperty float confidence\n"
               "end_header\n0 0 0 255 0 51 1\n1 0 0 0 0 0 1\n0 1 0 0 255 0 1\n");
    EXPECT_EQ(scene.primitives.at(0)->mode(), 0u);
    EXPECT_THAT(floats("COLOR_0"), near({1, 0, 0.2f, 1, 0, 0, 0, 1, 0, 1, 0, 1}));
    EXPECT_THAT(report, HasSubstr("vertex property left out: confidence"));
}

TEST_F(Formats, DamagedFilesAreRefused) {
    const std::string faces =
        "element face 1\nproperty list uchar int vertex_indices\nend_header\n0 0 0\n1 0 0\n0 1 0\n";
    EXPECT_THAT(failure("a.ply", ply_header + faces), HasSubstr("a.ply: the file ends at face 0 of 1"));
    EXPECT_THAT(failure("a.ply", ply_header + faces + "3 0 1\n"), HasSubstr("line 13"));
    EXPECT_THAT(failure("a.ply", ply_header + faces + "4 0 1 2 9\n"),
                HasSubstr("index 9 is past its 3 vertices"));
    EXPECT_THAT(failure("a.ply", ply_header + "end_header\n0 0 0\n1\u00A00 0\n0 1 0\n"), HasSubstr("line 9"));
    EXPECT_THAT(failure("a.ply", replaced(ply_header, "ascii", "binary_little_endian") + "end_header\n" +
                                     std::string(30, '\0')),
                HasSubstr("vertex 2 of 3"));
    EXPECT_THAT(failure("a.ply", ply_header + replaced(faces, "property ", "property\u00A0")),
                HasSubstr("line 8"));
    EXPECT_THAT(failure("a.obj", "v 0\u00A00 0\n" + triangle_obj), HasSubstr("line 1: `v` has 2 numbers"));
    EXPECT_THAT(failure("a.obj", "\nv 0 \u22121 0\n" + triangle_obj), HasSubstr("line 2: `v` has something"));
    EXPECT_THAT(failure("a.obj", replaced(triangle_obj, "3/3", "3/9")),
                HasSubstr("line 8: index 9 is past the 3 `vt`"));
    EXPECT_THAT(failure("a.obj", "# nothing but a comment\n"), HasSubstr("a.obj: found no geometry"));
    EXPECT_THAT(
        failure("a.fbx", replaced(sample("skin_and_morph.fbx"), "Link: *16 { a: 1", "Link: *16 { a: nan")),
        HasSubstr("not finite"));
    EXPECT_THAT(failure("a.fbx", "not a scene"), HasSubstr("a.fbx"));
}

/// Collada whose scene has 2^levels nodes, or with `loops` a node that holds itself.
std::string doubling_collada(int levels, bool loops) {
    std::string nodes;
    for (int i = 0; i <= levels; ++i) {
        const std::string next = "<instance_node url='#n" + std::to_string(i < levels ? i + 1 : 0) + "'/>";
        nodes +=
            "<node id='n" + std::to_string(i) + "'>" + (i < levels || loops ? next + next : "") + "</node>";
    }
    return "<COLLADA version='1.4.1'><library_nodes>" + nodes +
           "</library_nodes><library_visual_scenes><visual_scene id='s'><node><instance_node "
           "url='#n0'/></node>"
           "</visual_scene></library_visual_scenes><scene><instance_visual_scene "
           "url='#s'/></scene></COLLADA>";
}

TEST_F(Formats, FilesThatBringAssimpDownFailAloneInABatch) {
    dir.write("in/loop.dae", doubling_collada(1, true));
    dir.write("in/swarm.dae", doubling_collada(60, false));
    dir.write("in/good.obj", triangle_obj);
    const Outcome outcome = run_cli({"compress", (dir / "in").string(), (dir / "out").string()});
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(outcome.err, HasSubstr("loop.dae: Assimp crashed"));
    EXPECT_THAT(outcome.err, HasSubstr("swarm.dae: Assimp ran out of the"));
    EXPECT_EQ(load_scene(dir / "out/good.glb").primitives.at(0)->triangle_count(), 1u);
}

TEST_F(Formats, StlFacetNormalsOfZeroAreRepaired) {
    const float facet[] = {0, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0, 1};
    const std::string binary = "solid" + std::string(75, ' ') + "\1\0\0\0"s +
                               std::string(reinterpret_cast<const char*>(facet), sizeof(facet));
    const std::string text = "solid a\nfacet normal 0 0 0\nouter loop\nvertex 0 0 0\nvertex 0 1 0\nvertex 0 "
                             "0 1\nendloop\nendfacet\nendsolid a\n";
    for (const std::string& file : {text, binary + "\0\0"s, binary + "\x1F\x80"}) {
        import("a.STL", file, {"--set", "import.scale=2"});
        EXPECT_THAT(floats("NORMAL"), near({1, 0, 0, 1, 0, 0, 1, 0, 0}));
        EXPECT_THAT(boxes(), near({0, 0, 0, 0, 2, 2}));
        EXPECT_THAT(report, HasSubstr("3 zero normals repaired"));
    }
    EXPECT_THAT(floats("COLOR_0"), near({0, 0, 1, 1, 0, 0, 1, 1, 0, 0, 1, 1}));
    EXPECT_EQ(validator_errors(outputs), "");
}

TEST_F(Formats, FarCoordinatesKeepTheirPrecision) {
    const std::string faces = "element face 1\nproperty list uchar uchar vertex_indices\nend_header\n";
    const std::string doubles = "ply\nformat binary_little_endian 1.0\nelement vertex 3\nproperty double x\n"
                                "property double y\nproperty double z\n" +
                                faces + std::string(reinterpret_cast<const char*>(far_points.data()), 72);
    const std::vector<std::pair<std::string, std::string>> files{
        {"plain.obj", "v 0 0 0\n" + far_lines("v ") + "f 2 3 4\n"},
        {"colours.obj", far_lines("  v ", " 0.5 0.5 1") + "f 1 2 3\n"},
        {"weights.obj", replaced(far_lines("v ", " 1 # w"), "500000.123 -5400000.123 300 1",
                                 "1000000.246 \\\n-10800000.246 600 2") +
                            "f 1 2 3\n"},
        {"text.ply", ply_header + faces + far_lines("") + "3 0 1 2\n"},
        {"cloud.ply", ply_header + "end_header\n" + far_lines("")},
        {"doubles.ply", doubles + "\3\0\1\2"s},
        {"text.stl", "solid vertex a\nfacet normal 0 0 1\nouter loop\n" + far_lines("vertex ") +
                         "endloop\nendfacet\nendsolid vertex a\n"}};
    for (const auto& [name, content] : files) {
        import(name, content);
        EXPECT_THAT(world_positions(), within_microns(far_points)) << name;
    }
    EXPECT_EQ(validator_errors(outputs), "");
}

TEST_F(Formats, FarIntegersInBinaryPlyKeepTheirSign) {
    const std::array<int32_t, 6> values{-540000001, 50000001, 3, -540000002, 50000003, -4};
    import("a.ply", "ply\nformat binary_little_endian 1.0\nelement vertex 2\nproperty int x\nproperty int y\n"
                    "property int z\nend_header\n" +
                        std::string(reinterpret_cast<const char*>(values.data()), sizeof(values)));
    EXPECT_THAT(world_positions(), within_microns({values.begin(), values.end()}));
}

TEST_F(Formats, FarAndLocalObjectsEachKeepTheirPrecision) {
    import("a.obj", "o site\n" + far_lines("v ") +
                        "f 1 2 3\no marker\nv 0.001 0 0\nv 0 0.002 0\nv 0 0 0.003\nf 4 5 6\n");
    std::vector<double> expected = far_points;
    expected.insert(expected.end(), {0.001, 0, 0, 0, 0.002, 0, 0, 0, 0.003});
    EXPECT_THAT(world_positions(), within_microns(expected));
}

TEST_F(Formats, TheOriginIsScaledTurnedAndKeptByCompress) {
    const std::string obj = far_lines("v ") + "f 1 2 3\n";
    import("a.obj", obj, {"--set", "import.scale=0.3048", "--set", "import.up=z"});
    std::vector<double> expected;
    for (size_t i = 0; i < far_points.size(); i += 3) {
        expected.insert(expected.end(),
                        {0.3048 * far_points[i], 0.3048 * far_points[i + 2], -0.3048 * far_points[i + 1]});
    }
    EXPECT_THAT(world_positions(), within_microns(expected));

    for (const char* command : {"compress", "verify"}) {
        const Outcome outcome = run_cli({command, (dir / "a.obj").string(), (dir / "a.glb").string()});
        EXPECT_EQ(outcome.status, 0) << outcome.err;
    }
    EXPECT_EQ(load_scene(dir / "a.glb").primitives.at(0)->triangle_count(), 1u);
}

TEST_F(Formats, VerticesKeepTheirValuesWhereAnOriginGainsLittle) {
    import("near.obj", "v 10.1 0 0\nv 11.1 0 0\nv 10.1 1 0\nf 1 2 3\n");
    EXPECT_THAT(floats("POSITION"), near({10.1f, 0, 0, 11.1f, 0, 0, 10.1f, 1, 0}));
    import("whole.obj", "v 500000 0 0\nv 500001 0 0\nv 500000 1 0\nf 1 2 3\n");
    EXPECT_THAT(floats("POSITION"), near({500000, 0, 0, 500001, 0, 0, 500000, 1, 0}));
}

TEST_F(Formats, MtlTextureOptionsAreCarried) {
    dir.write("4 a.png", png_of({128, 128, 255, 255}));
    dir.write("1.png", png_of({128, 128, 255, 255}));
    const auto import_map = [&](const std::string& statement) {
        dir.write("a.mtl", "newmtl m\n" + statement + "\n");
        import("a.obj", "mtllib a.mtl\n" + triangle_obj);
    };
    const auto transform = [&] {
        const auto& t =
            at("/materials/0/pbrMetallicRoughness/baseColorTexture/extensions/KHR_texture_transform");
        std::vector<float> values;
        for (const char* pointer : {"/scale/0", "/scale/1", "/offset/0", "/offset/1"}) {
            values.push_back(t.at_pointer(pointer).to_number<float>());
        }
        return values;
    };
    // The file's v = 0 is glTF's 1, and must land on 1 - 0.25.
    import_map("map_Kd -s 2 3 1 -o -.5 0.25 0 4 a.png");
    EXPECT_THAT(transform(), near({2, 3, -0.5f, -2.25f}));
    import_map("map_Kd -s 4 4 1.png");
    EXPECT_THAT(transform(), near({4, 4, 0, -3}));
    import_map("map_Kd -o 0.5 -clamp on -mm 0 1 -t 1 1 1.png\nmap_d -s 2 1.png");
    EXPECT_THAT(transform(), near({1, 1, 0.5f, 0}));
    EXPECT_EQ(index("/samplers/0/wrapT"), 33071u);
    EXPECT_THAT(report, testing::AllOf(HasSubstr("option left out: -t"), testing::Not(HasSubstr("-mm")),
                                       HasSubstr("lost its own UV transform")));
    for (const char* keyword : {"map_Bump", "bump", "norm"}) {
        import_map(keyword + " -bm 0.25 1.png"s);
        EXPECT_EQ(at("/materials/0/normalTexture/scale").to_number<double>(), 0.25);
    }
    EXPECT_EQ(validator_errors(outputs), "");
}

TEST_F(Formats, MtllibMayNameSeveralFilesWithSpaces) {
    dir.write("other.mtl", "newmtl n\nKd 1 1 1\n");
    dir.write("my lib.MTL", "newmtl m\nKd 0 0.5 0\n");
    dir.write("later.mtl", "newmtl m\nKd 1 1 1\n");
    for (const char* names : {"my lib.MTL", "other.mtl my lib.MTL", "my lib.MTL\tlater.mtl gone.mtl "}) {
        import("a.obj", "mtllib "s + names + "\n" + triangle_obj);
        EXPECT_EQ(at("/materials/0/pbrMetallicRoughness/baseColorFactor/1").to_number<double>(), 0.5)
            << names;
    }
    EXPECT_THAT(report, HasSubstr("file not found: gone.mtl"));
}

TEST_F(Formats, BinaryStlMayBePaddedButNotCut) {
    const float facet[] = {1, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0, 1};
    const std::string start = "solid" + std::string(75, ' ') + "\1\0\0\0"s +
                              std::string(reinterpret_cast<const char*>(facet), sizeof(facet));
    for (const std::string& end : {"\0\0\r\n"s, "\x1F\x80\r\n"s, std::string(380, '\0')}) {
        import("a.stl", start + end);
        EXPECT_THAT(boxes(), near({0, 0, 0, 0, 1, 1}));
        EXPECT_THAT(report, HasSubstr(std::to_string(end.size() - 2) + " bytes after the last triangle"));
    }
    EXPECT_THAT(
        failure("a.stl", replaced(start, "\1", "\2")),
        HasSubstr("a.stl: its header declares 2 triangles, which take 184 bytes, but the file has 132"));
    EXPECT_THAT(failure("a.stl", start + "\0\0"s + start.substr(84) + "\0\0"s),
                HasSubstr("the file has 184"));
}

TEST_F(Formats, TextStlMayLackEndsolidButNotStopWithinAFacet) {
    const std::string facet =
        "facet normal 1 0 0\nouter loop\nvertex 0 0 0\nvertex 0 1 0\nvertex 0 0 1.25\nendloop\nendfacet";
    const std::string start = "solid facet\n" + facet + "\n";
    import("a.stl", start);
    EXPECT_THAT(report, HasSubstr("endsolid"));
    import("a.stl", start + "endsolid facet\n");
    for (size_t length = 1; length < facet.size(); length += 7) {
        EXPECT_THAT(failure("a.stl", start + facet.substr(0, length)), HasSubstr("ends within a facet"));
    }
    EXPECT_THAT(failure("a.stl", start + facet.substr(0, facet.find("5\n"))), HasSubstr("a.stl: line 13"));
}

TEST_F(Formats, AFoldersOtherFilesAreNotTakenForScenes) {
    for (const char* name : {"in/settings.xml", "in/heights.raw", "in/site.prj", "in/part.STEP"}) {
        dir.write(name, "<not a='scene'/>");
    }
    dir.write("in/good.obj", triangle_obj);
    const Outcome outcome = run_cli({"compress", (dir / "in").string(), (dir / "out").string()});
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    EXPECT_TRUE(fs::exists(dir / "out/good.glb"));
}

TEST_F(Formats, CorpusCompressesWithinItsBounds) {
    SKIP_WITHOUT_DATA();
    for (const auto& entry : fs::recursive_directory_iterator(data_dir() / "corpus/formats")) {
        const fs::path extension = entry.path().extension();
        if (entry.is_regular_file() && extension != ".mtl" && extension != ".png" && extension != ".jpg") {
            outputs.push_back(dir / (entry.path().filename().string() + ".glb"));
            for (const char* command : {"compress", "verify"}) {
                const Outcome outcome = run_cli({command, entry.path().string(), outputs.back().string()});
                EXPECT_EQ(outcome.status, 0) << outcome.err;
            }
        }
    }
    EXPECT_GE(outputs.size(), 13u);
    EXPECT_EQ(validator_errors(outputs), "");
}

} // namespace
} // namespace scenepress::test
