// Pictures: of compressed scenes against plain ones, and of known colours.
#include "gpu_test.hpp"
#include "props.hpp"

#include <glm/ext/matrix_transform.hpp>
#include <glm/gtc/color_space.hpp>

namespace scenepress::test {
namespace {

using namespace runtime;
using std::to_string;
namespace fs = std::filesystem;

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

TEST_F(Drawing, TheVisibilityPassShadesAsThePlainPassDoes) {
    // Its mip levels differ, so that wrong slopes of UVs show.
    Image checks(256, 256);
    for (size_t i = 0; i < checks.pixels.size() / 4; ++i) {
        std::ranges::copy(std::array{(i / 4 + i / 1024) % 2 == 0 ? 60 : 200, 150, 230, 255},
                          &checks.pixels[4 * i]);
    }
    GltfFile file;
    add_texture(file, checks);
    const std::string maps = R"({"doubleSided": true, "normalTexture": {"index": 0},
        "pbrMetallicRoughness": {"metallicFactor": 0, "baseColorTexture": {"index": 0}}})";
    Mesh bowl = ball(24);
    bowl.indices.resize(bowl.indices.size() / 2);
    bowl.attributes.erase("TANGENT");
    place(file, ball(24), maps, R"("scale": [-1, 1.2, 1])");
    place(file, bowl, maps, R"("translation": [1.6, 0, 0])");
    file.place(ball(8), R"("translation": [0.5, 0.5, 0.5])");
    const GpuScene scene = upload(compressed(read(file)));
    const View view = view_of(scene.box(), {20, 35});
    for (const DebugView shown : {DebugView::shaded, DebugView::meshlets, DebugView::handedness}) {
        const Image plain = picture(scene, view, {.view = shown});
        const Image resolved = picture(scene, view, {.view = shown, .visibility = {1e9, 0}});
        EXPECT_GT(psnr(plain, resolved), same);
    }
    EXPECT_LT(Renderer(scene, *shaders, size).pipeline_count(),
              Renderer(scene, *shaders, size, {.visibility = {1e9, 0}}).pipeline_count());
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

TEST_F(Drawing, AMaskedWallHidesNothingThatIsJustBeforeIt) {
    GltfFile file;
    place(file, square(20, 0), unlit(R"("baseColorFactor": [0, 0, 1, 1])", R"("alphaMode": "MASK")"));
    place(file, square(10, 0.002F), unlit(R"("baseColorFactor": [1, 0, 0, 1])"));
    expect_color(picture(upload(read(file)), Camera{.eye = {0, 0, 100}}.view(4.0 / 3)), 0, 0, {1, 0, 0});
}

TEST_F(Drawing, ViewsMayHaveOtherAxesOrBeMirrored) {
    GltfFile file;
    Mesh flat = ball(24);
    flat.attributes.erase("NORMAL");
    flat.attributes.erase("TANGENT");
    file.place(ball(24));
    file.place(flat, R"("translation": [1, 1, 0])");
    const GpuScene scene = upload(compressed(read(file)));
    const RenderOptions normals{.view = DebugView::normals};
    for (const View& view : {head_on, view_of(scene.box())}) {
        const glm::dmat4 turn = glm::scale(glm::dmat4(1), {1, -1, -1});
        EXPECT_GT(
            psnr(picture(scene, view), picture(scene, {turn * view.world_to_view, view.projection * turn})),
            same);

        Image mirrored = picture(
            scene, {glm::scale(glm::dmat4(1), {1, -1, 1}) * view.world_to_view, view.projection}, normals);
        const std::span pixels(mirrored.pixels);
        const size_t row = size_t{size.width} * 4;
        for (size_t y = 0; y < size.height / 2; ++y) {
            std::ranges::swap_ranges(pixels.subspan(y * row, row),
                                     pixels.subspan((size.height - 1 - y) * row, row));
        }
        EXPECT_GT(psnr(picture(scene, view, normals), mirrored), different);
    }
}

TEST_F(Drawing, ACamerasWholeWidthIsShown) {
    GltfFile file;
    place(file, square(0.5F, 0), unlit(R"("baseColorFactor": [1, 0, 0, 1])"),
          R"("translation": [3.5, 0, 0])");
    file.add("/cameras",
             R"({"type": "orthographic", "orthographic": {"xmag": 4, "ymag": 1, "znear": 1, "zfar": 9}})");
    file.add("/scenes/0/nodes", to_string(file.add("/nodes", R"({"camera": 0, "translation": [0, 0, 5]})")));
    const GpuScene scene = upload(read(file));
    expect_color(picture(scene, scene_camera(scene.document(), scene.pose().worlds, 0).view(4.0 / 3)),
                 3.5 / 3, 0, {1, 0, 0});
}

TEST_F(Drawing, PointsWithoutNormalsAreUnlit) {
    GltfFile file;
    file.place(square(0.5F, 0));
    file.set("/meshes/0/primitives/0/mode", "0");
    const Image image = picture(upload(read(file)), head_on);
    EXPECT_THAT(std::span(image.pixels), testing::Contains(255).Times(testing::Gt(size.width * size.height)));
}

TEST_F(Drawing, DepthAloneCanBeDrawnAndIncompleteFramesAreRefused) {
    GltfFile file;
    add_texture(file, one_texel({255, 255, 255, 255}));
    place(file, square(1, 0), unlit(R"("baseColorTexture": {"index": 0})"));
    place(file, square(1, 1), unlit(R"("baseColorFactor": [1, 0, 0, 0.25])", R"("alphaMode": "BLEND")"));
    const GpuScene scene = upload(compressed(read(file)));
    const Renderer shadow(scene, *shaders, size, {.color_formats = {}, .visibility = {1e9, 0}});
    run_now(scene.gpu(), [&](VkCommandBuffer commands) {
        shadow.record(commands, {.view = head_on, .count_triangles = true});
    });
    EXPECT_EQ(shadow.statistics().triangles, 2);

    EXPECT_ERROR(Canvas(scene.gpu(), size).draw(shadow, {}), "Frame::targets");
    EXPECT_ERROR(picture(scene, head_on, {.instances = {{.count = 1}}}), "Frame::instances");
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
    for (const fs::path& file : scenes_in(data_dir() / "corpus/features")) {
        SCOPED_TRACE(file.string());
        const Scene plain = load_scene(file);
        std::array scenes{upload(plain), upload(compressed(plain))};
        for (GpuScene& scene : scenes) {
            if (!scene.rig().animations().empty()) {
                run_now(scene.gpu(), [&](VkCommandBuffer commands) { scene.set_pose(commands, {0, 0.7}); });
            }
        }
        EXPECT_GT(likeness(scenes[0], scenes[1]), same);
        ++count;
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

} // namespace
} // namespace scenepress::test
