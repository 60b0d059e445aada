// Pictures: of compressed scenes against plain ones, with culling against without, and of known colours.
#include "gpu_test.hpp"

#include "support/hills.hpp"

#include <glm/gtc/color_space.hpp>

#include <numbers>
#include <random>

namespace scenepress::test {
namespace {

using namespace runtime;
using std::to_string;
namespace fs = std::filesystem;

constexpr double same = 45;
constexpr double different = 35;

/// Closed and of radius 1, with tangents.
Mesh ball(uint32_t cells) {
    Mesh mesh = patch(cells);
    mesh.attributes["TANGENT"] = {4};
    for (size_t i = 0; i < mesh.vertex_count(); ++i) {
        const float around = 2 * std::numbers::pi_v<float> * mesh["TEXCOORD_0"][2 * i];
        const float up = 3.1F * (mesh["TEXCOORD_0"][2 * i + 1] - 0.5F);
        const std::array point{std::sin(around) * std::cos(up), std::sin(up),
                               std::cos(around) * std::cos(up)};
        std::ranges::copy(point, &mesh["POSITION"][3 * i]);
        std::ranges::copy(point, &mesh["NORMAL"][3 * i]);
        mesh["TANGENT"].insert(mesh["TANGENT"].end(), {std::cos(around), 0, -std::sin(around), 1});
    }
    return mesh;
}

/// It faces +z.
Mesh square(float half_side, float z) {
    const float h = half_side;
    Mesh mesh = triangles({-h, -h, z, h, -h, z, h, h, z, -h, h, z}, {0, 1, 2, 0, 2, 3});
    mesh.attributes["TEXCOORD_0"] = {2, {0, 1, 1, 1, 1, 0, 0, 0}};
    return mesh;
}

void place(GltfFile& file, const Mesh& mesh, const std::string& material, const std::string& node = "") {
    file.place(R"({"material": )" + to_string(file.add("/materials", material)) + "," +
                   file.primitive(mesh).substr(1),
               node);
}

void add_texture(GltfFile& file, const Image& image) {
    const size_t source = file.add("/images", R"({"mimeType": "image/png", "bufferView": )" +
                                                  to_string(file.view(encode_png(image))) + "}");
    file.add("/textures", R"({"source": )" + to_string(source) + "}");
}

Image one_texel(std::vector<uint8_t> rgba) {
    Image image(1, 1);
    image.pixels = std::move(rgba);
    return image;
}

std::string unlit(const std::string& pbr, const std::string& members = R"("alphaMode": "OPAQUE")") {
    return R"({"extensions": {"KHR_materials_unlit": {}}, "pbrMetallicRoughness": {)" + pbr + "}, " +
           members + "}";
}

class Culling : public GpuTest {
protected:
    /// Balls around a wall: stretched, sheared, mirrored, far off, and some open and double-sided.
    Scene crowd() {
        GltfFile file;
        Mesh bowl = ball(12);
        bowl.indices.resize(bowl.indices.size() / 2);
        place(file, ball(36), "{}");
        place(file, bowl, R"({"doubleSided": true})", R"("translation": [0, 3, 0])");
        file.place(patch(4, -6, -6, 12), R"("translation": [0, 0, -2])");
        std::mt19937 random;
        const auto number = [&](double low, double high) {
            return to_string(std::uniform_real_distribution(low, high)(random));
        };
        for (size_t i = 0; i < 40; ++i) {
            std::string matrix;
            for (size_t column = 0; column < 4; ++column) {
                const double reach = column < 3 ? 1 : i < 36 ? 7 : 40;
                for (int row = 0; row < 3; ++row) {
                    matrix.append(number(-reach, reach)) += ',';
                }
                matrix += column < 3 ? "0," : "1";
            }
            const size_t node = file.add("/nodes", R"({"mesh": )" + to_string(i % 3 / 2) +
                                                       R"(, "matrix": [)" + matrix + "]}");
            file.add("/scenes/0/nodes", to_string(node));
        }
        return read(file);
    }

    /// Each view's first frame follows a camera cut. Returns the share of triangles that are kept without and
    /// with occlusion.
    std::array<double, 2> expect_equal_pictures(const Scene& source) {
        const GpuScene scene = upload(source);
        const Renderer renderer(scene, *shaders, size);
        const Canvas canvas(scene.gpu(), size);
        const std::array<Camera, 4> cameras{
            {{.eye = {1, 2, 22}},
             {.eye = {-2, 1, -20}, .forward = {0.1, 0, 1}, .far_plane = 23},
             {.eye = {0.5, 0.2, 1.2}, .forward = {-0.6, 0.3, -1}, .field_of_view = 1.8, .near_plane = 0.3},
             {.eye = {9, 9, 30}, .forward = {-0.3, -0.3, -1}, .half_height = 5, .far_plane = 100}}};
        std::array<double, 2> kept{};
        for (const Camera& camera : cameras) {
            SCOPED_TRACE(&camera - cameras.data());
            const auto draw = [&](const runtime::Culling& culling) {
                canvas.draw(renderer,
                            {.view = camera.view(4.0 / 3), .culling = culling, .count_triangles = true});
                return canvas.read();
            };
            const auto share = [&](uint64_t triangles) {
                return double(triangles) / double(scene.triangle_count() * cameras.size());
            };
            const std::array pictures{draw({}), draw({})};
            kept[1] += share(renderer.statistics().triangles);
            const Image unoccluded = draw({.occlusion = false});
            kept[0] += share(renderer.statistics().triangles);
            const Image all = draw({.view = false});
            EXPECT_EQ(renderer.statistics().triangles, scene.triangle_count());
            EXPECT_GT(count_colors(all), 50);
            for (const Image& culled : {pictures[0], pictures[1], unoccluded}) {
                EXPECT_EQ(psnr(culled, all), INFINITY);
            }
            draw({});
        }
        EXPECT_LT(kept[0], 0.9);
        EXPECT_LT(kept[1], kept[0]);
        return kept;
    }
};

TEST_F(Culling, NeverChangesAPictureOfDgfBlocks) {
    // At 14 bits, blocks have both more and fewer vertices than there are lanes.
    const auto [in_view, unoccluded] = expect_equal_pictures(
        through("{use: octahedral}, {use: dgf, with: {bits: 14}}, {use: attribute-pack}", crowd()));
    EXPECT_LT(unoccluded, 0.8 * in_view);
}

TEST_F(Culling, NeverChangesAPictureOfMeshlets) {
    expect_equal_pictures(through("{use: meshletize}", crowd()));
}

TEST_F(Culling, NeverChangesAPictureOfIndexedTriangles) {
    expect_equal_pictures(crowd());
}

TEST_F(Culling, ClustersLookLikeIndexedTrianglesWithOrWithoutMeshShaders) {
    const Scene plain = crowd();
    const Scene small = through("{use: octahedral}, {use: dgf}, {use: attribute-pack}", plain);
    Gpu older = device->gpu();
    older.mesh_shaders = false;
    const View view = Camera{.eye = {1, 2, 22}}.view(4.0 / 3);
    const Image expected = picture(upload(through("{use: decode}", small)), view);
    EXPECT_GT(psnr(expected, picture(upload(small), view)), 60);
    EXPECT_GT(psnr(expected, picture(upload(small, older), view)), 60);
}

class Drawing : public GpuTest {
protected:
    /// In linear light, at a place from -1 to 1 each way, with y up.
    static glm::vec3 color_at(const Image& image, double x, double y) {
        const auto column = size_t((x * image.height + image.width) / 2);
        const uint8_t* pixel =
            &image.pixels.at((size_t((1 - y) * image.height / 2) * image.width + column) * 4);
        return glm::convertSRGBToLinear(glm::vec3(pixel[0], pixel[1], pixel[2]) / 255.0F);
    }

    static void expect_color(const Image& image, double x, double y, const glm::vec3& expected) {
        EXPECT_LT(glm::distance(color_at(image, x, y), expected), 0.015) << "at " << x << ", " << y;
    }

    const View head_on = Camera{.eye = {0, 0, 5}, .half_height = 1, .far_plane = 10}.view(4.0 / 3);
};

TEST_F(Drawing, TheComparisonNoticesLostHandedness) {
    Mesh mirrored = ball(16);
    for (size_t i = 0; i < mirrored.vertex_count(); ++i) {
        mirrored["TEXCOORD_0"][2 * i] = 1 - mirrored["TEXCOORD_0"][2 * i];
        std::ranges::for_each(std::span(mirrored["TANGENT"]).subspan(4 * i, 4), [](float& x) { x = -x; });
    }
    GltfFile file;
    add_texture(file, one_texel({128, 218, 218, 255}));
    const std::string material =
        R"({"normalTexture": {"index": 0}, "pbrMetallicRoughness": {"metallicFactor": 0}})";
    place(file, ball(16), material);
    place(file, mirrored, material, R"("translation": [2, 0, 0])");
    const Scene plain = read(file);
    EXPECT_GT(likeness(upload(plain), upload(compressed(plain))), same);
    const Scene one_handed =
        through("{use: octahedral}, {use: diamond, with: {handedness: false}}, {use: dgf}", plain);
    EXPECT_LT(likeness(upload(plain), upload(one_handed)), different);
}

TEST_F(Drawing, TexturesMasksAndBlendingGiveTheirColours) {
    Image quarters(64, 64);
    for (size_t i = 0; i < quarters.pixels.size() / 4; ++i) {
        const bool left = i % 64 < 32;
        const bool top = i / 64 < 32;
        std::ranges::copy(std::array{left ? 255 : 0, top ? 255 : 0, 255, left || top ? 255 : 0},
                          &quarters.pixels[4 * i]);
    }
    GltfFile file;
    add_texture(file, quarters);
    place(file, square(1, 0), unlit(R"("baseColorFactor": [0, 0.5, 0, 1])"));
    place(file, square(1, 1), unlit(R"("baseColorTexture": {"index": 0})", R"("alphaMode": "MASK")"));
    place(file, square(0.3F, 2), unlit(R"("baseColorFactor": [1, 0, 0, 0.25])", R"("alphaMode": "BLEND")"));
    const Scene plain = read(file);
    for (const Scene& scene : {plain, through("{use: bc7}", compressed(plain))}) {
        const Image image = picture(upload(scene), head_on);
        expect_color(image, -0.6, 0.6, {1, 1, 1});
        expect_color(image, 0.6, 0.6, {0, 1, 1});
        expect_color(image, -0.6, -0.6, {1, 0, 1});
        expect_color(image, 0.6, -0.6, {0, 0.5, 0});
        expect_color(image, 0.2, -0.2, {0.25, 0.375, 0});
    }
}

TEST_F(Drawing, ADecalShowsOnTheSurfaceThatItWasRoundedInto) {
    GltfFile file;
    place(file, square(1, 0), unlit(R"("baseColorFactor": [0, 0, 1, 1])"));
    place(file, square(0.9F, 1e-6F), unlit(R"("baseColorFactor": [1, 0, 0, 1])", R"("alphaMode": "MASK")"));
    const Scene plain = read(file);
    const GpuScene scene = upload(compressed(plain));
    const Image image = picture(scene, view_of(scene.box(), {50, 20}));
    for (const double place : {-0.3, -0.1, 0.1, 0.3}) {
        expect_color(image, place, place, {1, 0, 0});
    }
}

TEST_F(Drawing, DebugViewsShowNormalsAndHandedness) {
    GltfFile file;
    file.place(ball(16), R"("scale": [-1, 1, 1])");
    const GpuScene scene = upload(compressed(read(file)));
    const Image normals = picture(scene, head_on, {.view = DebugView::normals});
    const glm::vec3 normal = glm::convertLinearToSRGB(color_at(normals, 0.6, 0)) * 2.0F - 1.0F;
    EXPECT_LT(glm::distance(normal, glm::vec3(0.6, 0, 0.8)), 0.05);
    const glm::vec3 left_handed = color_at(picture(scene, head_on, {.view = DebugView::handedness}), 0, 0);
    EXPECT_GT(left_handed.r, left_handed.b);
    for (const DebugView view : {DebugView::meshlets, DebugView::tangents, DebugView::uv}) {
        EXPECT_GT(count_colors(picture(scene, head_on, {.view = view})), 50);
    }
}

TEST_F(Drawing, SkinsAndMorphsMatchTheirResultWorkedOutHere) {
    // Half way through, the morph has half its weight and the second joint has risen by 1.
    Mesh moving = ball(12);
    Mesh moved = moving;
    moving.attributes["WEIGHTS_0"] = {4};
    moving.attributes["targets/0/POSITION"] = {3};
    std::vector<uint8_t> joints;
    for (size_t i = 0; i < moving.vertex_count(); ++i) {
        const float share = moving["TEXCOORD_0"][2 * i + 1];
        moving["WEIGHTS_0"].insert(moving["WEIGHTS_0"].end(), {1 - share, share, 0, 0});
        moving["targets/0/POSITION"].insert(moving["targets/0/POSITION"].end(), {4 * share * share, 0, 0});
        joints.insert(joints.end(), {0, 1, 0, 0});
        moved["POSITION"][3 * i] += 2 * share * share;
        moved["POSITION"][3 * i + 1] += share;
    }
    GltfFile file;
    file.place(moving, R"("skin": 0)");
    file.set("/meshes/0/primitives/0/attributes/JOINTS_0",
             to_string(file.accessor(file.view(joints), SP_UINT8, moving.vertex_count(), "VEC4")));
    file.add("/scenes/0/nodes", to_string(file.add("/nodes", R"({"children": [2]})")));
    file.add("/nodes", "{}");
    file.add("/skins", R"({"joints": [1, 2]})");
    const std::string times = R"({"input": )" + to_string(file.floats({0, 2}, 1)) + R"(, "output": )";
    file.add("/animations", R"({"channels": [{"sampler": 0, "target": {"node": 0, "path": "weights"}},
                                             {"sampler": 1, "target": {"node": 2, "path": "translation"}}]})");
    file.add("/animations/0/samplers", times + to_string(file.floats({0, 1}, 1)) + "}");
    file.add("/animations/0/samplers", times + to_string(file.floats({0, 0, 0, 0, 2, 0}, 3)) + "}");
    GltfFile still;
    still.place(moved);

    const GpuScene expected = upload(read(still));
    const Scene plain = read(file);
    for (const Scene& source : {plain, compressed(plain)}) {
        GpuScene scene = upload(source);
        EXPECT_LT(likeness(expected, scene), different);
        run_now(scene.gpu(), [&](VkCommandBuffer commands) { scene.set_pose(commands, {0, 1.0}); });
        EXPECT_GT(likeness(expected, scene), same);
    }
}

TEST_F(Drawing, TheInstancingExtensionDrawsAsNodesDo) {
    GltfFile nodes;
    std::vector<float> translations;
    for (int i = 0; i < 5; ++i) {
        translations.insert(translations.end(), {float(i), float(i % 2), float(-i)});
        nodes.place(ball(8), R"("translation": [)" + to_string(i) + "," + to_string(i % 2) + "," +
                                 to_string(-i) + "]");
    }
    GltfFile instanced;
    instanced.set("/extensionsUsed", R"(["EXT_mesh_gpu_instancing"])");
    instanced.place(ball(8), R"("extensions": {"EXT_mesh_gpu_instancing": {"attributes": {"TRANSLATION": )" +
                                 to_string(instanced.floats(translations, 3)) + "}}}");
    EXPECT_GT(likeness(upload(read(nodes)), upload(compressed(read(instanced)))), same);
}

TEST_F(Drawing, AnEnginesOwnFragmentShaderShades) {
    GltfFile file;
    place(file, square(1, 0), unlit(R"("baseColorFactor": [1, 0.5, 0, 1])"));
    const RenderOptions options{.fragment_glsl =
                                    "#include <scenepress/stages/surface.glsl>\n"
                                    "void main() { sp_write(sp_surface().base_color.bgr, 1.0); }"};
    expect_color(picture(upload(compressed(read(file))), head_on, options), 0, 0, {0, 0.5, 1});
}

TEST_F(Drawing, AnEmptySceneIsItsBackground) {
    GltfFile file;
    const GpuScene scene = upload(read(file));
    EXPECT_EQ(count_colors(picture(scene, view_of(scene.box()))), 1);
}

TEST_F(Drawing, RunningOutOfMemoryOrLosingTheDeviceIsAnError) {
    EXPECT_ERROR(check(VK_ERROR_OUT_OF_DEVICE_MEMORY, "upload"), "cannot upload: out of GPU memory");
    EXPECT_ERROR(check(VK_ERROR_DEVICE_LOST, "draw"), "cannot draw: the GPU device was lost");
    EXPECT_ERROR(Canvas(device->gpu(), {1 << 20, 1}), "this device allows sides from 1 to");
}

class Corpus : public GpuTest {};

TEST_F(Corpus, FeatureFilesLookLikeTheirOriginals) {
    SKIP_WITHOUT_DATA();
    size_t count = 0;
    for (const auto& entry : fs::recursive_directory_iterator(data_dir() / "corpus/features")) {
        if (entry.path().extension() == ".gltf" || entry.path().extension() == ".glb") {
            SCOPED_TRACE(entry.path().string());
            const Scene plain = load_scene(entry.path());
            std::array scenes{upload(plain), upload(compressed(plain))};
            for (GpuScene& scene : scenes) {
                if (!scene.rig().animations().empty()) {
                    run_now(scene.gpu(),
                            [&](VkCommandBuffer commands) { scene.set_pose(commands, {0, 0.7}); });
                }
            }
            EXPECT_GT(likeness(scenes[0], scenes[1]), same);
            ++count;
        }
    }
    EXPECT_GE(count, 41);
}

TEST_F(Corpus, GctsFilesLookLikeTheirSource) {
    SKIP_WITHOUT_DATA();
    const fs::path folder = data_dir() / "vectors/gct";
    const GpuScene source = upload(load_scene(folder / "source.gltf"));
    // Positions of 12 bits move outlines, and these pictures have one sample a pixel.
    for (const auto& [name, least] : {std::pair{"dgf12-n20t11b1-fixed.gltf", different},
                                      {"dgf16-n21t11-half.gltf", 40},
                                      {"n31-t31.gltf", 40}}) {
        EXPECT_GT(likeness(source, upload(load_scene(folder / name))), least) << name;
    }
}

class Program : public testing::Test {
protected:
    void SetUp() override {
        write_hills(dir / "plain.glb");
        ASSERT_EQ(run_cli({"compress", "plain.glb", "small.glb"}, dir.path()).status, 0);
    }

    Outcome view(std::vector<std::string> words) const {
        words.insert(words.begin(), build_dir() / "bin/scenepress-view");
        return run_program(words, dir.path());
    }

    void expect_refusal(const std::vector<std::string>& words, int status, const char* message) const {
        const Outcome outcome = view(words);
        EXPECT_EQ(outcome.status, status);
        EXPECT_HOLDS(outcome.err, message);
        EXPECT_FALSE(fs::exists(dir / "out.png"));
    }

    TempDir dir;
};

TEST_F(Program, DiffWritesThreePicturesAndChecksThePsnr) {
    const Outcome good =
        view({"diff", "plain.glb", "small.glb", "-o", "é ü.PNG", "--size", "100X50", "--min-psnr", "45"});
    EXPECT_EQ(good.status, 0) << good.err;
    EXPECT_THAT(good.out, testing::StartsWith("PSNR "));
    EXPECT_EQ(decode_image(map_file(dir / "é ü.PNG").bytes()).width, 300);

    run_cli({"compress", "plain.glb", "coarse.glb", "--set", "dgf.bits=3"}, dir.path());
    expect_refusal({"diff", "plain.glb", "coarse.glb", "--size", "100x50", "--min-psnr", "45"}, 1,
                   "differ by more");
}

TEST_F(Program, ShadersBuiltAheadOfTimeNeedNoCompiler) {
    const std::vector<std::string> render{"render", "small.glb", "-o",        "out.png",
                                          "--size", "40x30",     "--shaders", "spv"};
    expect_refusal(render, 1, "was not built ahead of time");
    EXPECT_EQ(view({"shaders", "small.glb", "-o", "spv"}).status, 0);
    EXPECT_EQ(view(render).status, 0);
}

TEST_F(Program, BenchReportsEachPath) {
    const Outcome outcome =
        view({"bench", "small.glb", "--size", "64x48", "--frames", "1", "--copies", "2", "--json"});
    ASSERT_EQ(outcome.status, 0) << outcome.err;
    const boost::json::value report = parse(outcome.out);
    EXPECT_EQ(report.at("triangles"), 2 * 3682);
    const boost::json::array& paths = report.at("paths").as_array();
    for (const auto& path : paths) {
        EXPECT_GT(path.at("gpu_ms").to_number<double>(), 0);
        EXPECT_GT(path.at("psnr").to_number<double>(), different);
    }
    EXPECT_LT(paths.back().at("geometry_bytes").as_int64() * 2,
              paths.front().at("geometry_bytes").as_int64());
}

TEST_F(Program, BadInputIsRefusedByName) {
    const std::string good = read_text(dir / "small.glb");
    const Scene scene = load_scene(dir / "small.glb");
    std::string bytes = good;
    bytes.at(bytes.find(scene.primitives[1]->get(SP_CLUSTERS).buffer.text())) = 0;
    dir.write("damaged.glb", bytes);
    bytes = good;
    for (size_t at = 0; (at = bytes.find("scenepress.dgf/1")) != std::string::npos;) {
        bytes.replace(at, 16, "scenepress.dgf/9");
    }
    dir.write("newer.glb", bytes);

    expect_refusal({"render", "damaged.glb", "-o", "out.png"}, 1, "damaged.glb: mesh \"mesh1\", primitive 0");
    expect_refusal({"render", "newer.glb", "-o", "out.png"}, 1, "scenepress.dgf/9");
    expect_refusal({"render", "absent.glb", "-o", "out.png"}, 1, "absent.glb");
    expect_refusal({"render", "small.glb", "-o", "out.png", "--device", "abacus"}, 1,
                   "no usable Vulkan device");
    expect_refusal({"render", "small.glb", "-o", "out.png", "--camera", "0"}, 1, "no node has camera 0");
    expect_refusal({"render", "small.glb", "-o", "out.png", "--time", "1"}, 1, "there is no animation 0");
    expect_refusal({"render", "small.glb", "-o", "out.png", "--size", "0x9"}, 2, "--size");
}

} // namespace
} // namespace scenepress::test
