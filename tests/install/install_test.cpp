// What a stranger does with an install that has been moved, starting in an empty folder.
#include "scenepress/image/image.hpp"
#include "support/files.hpp"
#include "support/gltf_file.hpp"
#include "support/hills.hpp"
#include "support/run.hpp"

#include <boost/algorithm/string/replace.hpp>
#include <gmock/gmock.h>

#include <numeric>
#include <set>
#include <sstream>

namespace scenepress::test {
namespace {

namespace fs = std::filesystem;
using namespace testing;

class Install : public Test {
protected:
    void SetUp() override {
        const Outcome outcome = run_program({CMAKE, "--install", build_dir(), "--prefix", root / "first"});
        ASSERT_EQ(outcome.status, 0) << outcome.err;
        fs::rename(root / "first", prefix);
        write_hills(dir / "scene.glb");
    }

    /// Runs a script with the install on PATH, and returns what it printed.
    std::string shell(const std::string& script) const {
        const Outcome outcome = run_program(
            {"env", "PREFIX=" + prefix.string(), std::string("CC=") + CC, std::string("CXX=") + CXX,
             std::string("CXXFLAGS=") + CXXFLAGS, "BUILD=" + build_dir().string(), "CMAKE_GENERATOR=Ninja",
             "SOURCE=" + source_dir().string(), std::string("LIBRARIES=") + LIBRARIES,
             "SCENEPRESS_CACHE=" + (root / "cache").string(), "bash", "-euc",
             "exec 2>&1; PATH=\"$PREFIX/bin:$PATH\"\n" + script},
            dir.path());
        EXPECT_EQ(outcome.status, 0) << script << '\n' << outcome.out;
        return outcome.out;
    }

    /// Runs a page's `sh` blocks in one shell, and saves each block whose first line is a comment with a
    /// file's name.
    std::string follow(const char* page) const {
        std::istringstream lines(read_text(source_dir() / "docs" / page));
        std::string script;
        for (std::string fence; std::getline(lines, fence);) {
            std::string block;
            for (std::string line; fence.starts_with("```") && std::getline(lines, line) && line != "```";) {
                block.append(line) += '\n';
            }
            if (fence == "```sh") {
                script += block;
            } else if (fence == "```yaml" || fence == "```cmake") {
                const std::string name = block.substr(2, block.find('\n') - 2);
                EXPECT_TRUE(block.starts_with("# ") && name.find(' ') == std::string::npos) << block;
                script.append("cat > ").append(name).append(" <<'BLOCK'\n").append(block).append("BLOCK\n");
            }
        }
        EXPECT_NE(script, "");
        return shell(boost::replace_all_copy(script, "$SOURCE/build", "$BUILD"));
    }

    TempDir root;
    TempDir dir;
    fs::path prefix = root / "moved é";
};

class FullInstall : public Install {
protected:
    void SetUp() override {
        Install::SetUp();
        if (!required_in_ci(fs::exists(prefix / "bin/scenepress-view"), "a build with the runtime")) {
            GTEST_SKIP() << "built without the runtime";
        }
    }
};

TEST_F(Install, TheShadersPageRuns) {
    follow("shaders.md");
    EXPECT_HOLDS(read_text(dir / "decoders.hlsl"), "uint3 sp_triangle(");
}

TEST_F(FullInstall, TheInstallPageRuns) {
    follow("install.md");
    const std::string linked = shell("ldd unpacked/bin/* $(find unpacked/lib/scenepress -type f)");
    EXPECT_HOLDS(linked, "/unpacked/bin/../lib/libtbb.so");
    EXPECT_THAT(linked, Not(AnyOf(HasSubstr(LIBRARIES), HasSubstr("not found"))));
    EXPECT_THAT(shell("readelf -d unpacked/bin/* $(find unpacked/lib/scenepress -type f)"),
                Not(HasSubstr(LIBRARIES)));
    // These take the helper program and the image module.
    dir.write("a.obj", "mtllib a.mtl\nusemtl m\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nf 1/1 2/1 3/1\n");
    dir.write("a.mtl", "newmtl m\nmap_Kd small.png\n");
    shell("scenepress run textures -i a.obj -o a.glb --strict\n"
          "unpacked/bin/scenepress run textures -i a.obj -o b.glb --strict; cmp a.glb b.glb");
    if (fs::exists(prefix / "bin/scenepress-window")) {
        EXPECT_HOLDS(shell("! env -u DISPLAY -u WAYLAND_DISPLAY unpacked/bin/scenepress-view small.glb"),
                     "there is no display");
    }
    EXPECT_THAT(read_text(dir / "lean/CMakeCache.txt"),
                Not(ContainsRegex("assimp_DIR|Vulkan_|shaderc_|glfw3_DIR|imgui_DIR|GTest_DIR")));
}

TEST_F(Install, TheCommandLinePageRuns) {
    EXPECT_HOLDS(follow("cli.md"), "2 done, 0 failed");
}

TEST_F(Install, TheLevelsOfDetailPageRuns) {
    EXPECT_HOLDS(follow("lod.md"), "nodes given coarser meshes in MSFT_lod");
}

TEST_F(Install, ThePipelinesPageRuns) {
    follow("pipelines.md");
    EXPECT_LT(fs::file_size(dir / "out.coarse.glb"), fs::file_size(dir / "out.glb"));
}

TEST_F(FullInstall, ThePluginsPageRuns) {
    const std::string out = follow("plugins.md");
    for (const char* part :
         {"lift: 1,970 vertices moved", "flip-uv: 1,970 UVs flipped", "paint-normals: 1,970 vertices painted",
          "plain.glb: 3,682 triangles", "example.rgb565/1: ", " vertices decode alike"}) {
        EXPECT_HOLDS(out, part);
    }
    EXPECT_THAT(floats_of(*load_scene(dir / "cloud.glb").primitives.at(0), "POSITION"),
                ElementsAre(0, 0, 0, 1, 2, 3));

    const boost::json::value level = json_of(dir / "level.gltf");
    EXPECT_EQ(level.at("nodes").as_array().back().at("name"), "level");
    EXPECT_EQ(level.at("nodes").as_array().back().at("children"),
              json_of(dir / "scene.glb").at_pointer("/scenes/0/nodes"));
    EXPECT_HOLDS(read_text(dir / "level.d"), "helpers.txt");
    EXPECT_THAT(shell("readelf -d regroup/regroup.so"), Not(HasSubstr("boost")));
    EXPECT_HOLDS(
        shell(
            R"(sed -i 's/"name": *"level"/"name": "collision"/' level.gltf; scenepress run regroup.yaml -i level.gltf -o none.gltf)"),
        "1 named nodes dropped");
    EXPECT_FALSE(json_of(dir / "none.gltf").as_object().contains("nodes"));
}

TEST_F(Install, APluginThatParsesTheDocumentLinksBoostItself) {
    dir.write("CMakeLists.txt", "cmake_minimum_required(VERSION 3.21)\nproject(count "
                                "CXX)\nfind_package(scenepress REQUIRED COMPONENTS sdk)\n"
                                "scenepress_add_plugin(count count.cpp)\n");
    dir.write("count.cpp", R"(#include <scenepress/sdk.hpp>
        #include <scenepress/sdk/document.hpp>
        SCENEPRESS_PLUGIN(plugin) {
            plugin.add({.name = "count", .run_scene = [](const sp::Call& call, std::span<const sp::SceneView> in) {
                call.note("meshes", sp::list_size(sp::parse_document(in[0]), "/meshes"));
                return std::optional<sp::Scene>();
            }});
        })");
    dir.write("p.yaml", "plugins: [build]\nnodes: [{use: import}, {use: count}]");
    EXPECT_HOLDS(shell("cmake -B build; cmake --build build; readelf -d build/count.so"), "libboost_json");
    EXPECT_HOLDS(shell("scenepress run p.yaml -i scene.glb"), " meshes");
}

TEST_F(FullInstall, TheDecodersPageRuns) {
    EXPECT_HOLDS(follow("decoders.md"), " vertices decode alike");
}

/// The share of the first picture's covered pixels that the second has otherwise.
double share_that_differs(const fs::path& first, const fs::path& second) {
    const std::string a = read_text(first);
    const std::string b = read_text(second);
    const auto differ = [](uint8_t x, uint8_t y) { return std::abs(x - y) > 4; };
    const size_t covered = a.size() - std::ranges::count(a, 0);
    EXPECT_GT(covered, a.size() / 5);
    return a.size() != b.size()
               ? 1
               : std::inner_product(a.begin(), a.end(), b.begin(), 0.0, std::plus(), differ) /
                     static_cast<double>(covered);
}

Image read_picture(const fs::path& file) {
    return decode_image(std::as_bytes(std::span<const char>(read_text(file))));
}

/// The share of pixels that only one of the two pictures covers.
double share_covered_once(const Image& rgba, const std::string& pgm) {
    const size_t count = rgba.pixels.size() / 4;
    size_t differing = 0;
    for (size_t i = 0; i < count; ++i) {
        differing += (rgba.pixels[4 * i + 3] != 0) != (pgm[pgm.size() - count + i] != 0) ? 1 : 0;
    }
    return static_cast<double>(differing) / static_cast<double>(count);
}

/// A patch that is red where u is below a half, and green elsewhere.
fs::path write_flag(const TempDir& dir) {
    Image flag(64, 1);
    for (size_t x = 0; x < flag.width; ++x) {
        flag.pixels[4 * x + (x < 32 ? 0 : 1)] = flag.pixels[4 * x + 3] = 255;
    }
    GltfFile file;
    file.place(patch(40));
    file.add("/images", R"({"mimeType": "image/png", "bufferView": )" +
                            std::to_string(file.view(encode_png(flag))) + "}");
    file.add("/textures", R"({"source": 0})");
    file.add("/materials", R"({"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}})");
    file.set("/meshes/0/primitives/0/material", "0");
    return file.write(dir / "flag.gltf");
}

/// Each colour takes nearly half of what is covered, and red is on the left.
void expect_flag(const Image& picture) {
    std::array<double, 2> counts{};
    std::array<double, 2> columns{};
    double covered = 0;
    for (size_t i = 0; i < picture.pixels.size() / 4; ++i) {
        covered += picture.pixels[4 * i + 3] != 0 ? 1 : 0;
        for (size_t channel = 0; channel < 2; ++channel) {
            if (picture.pixels[4 * i + channel] > 100 && picture.pixels[4 * i + 1 - channel] == 0) {
                counts[channel] += 1;
                columns[channel] += static_cast<double>(i % picture.width);
            }
        }
    }
    EXPECT_GT(std::min(counts[0], counts[1]), covered * 0.4);
    EXPECT_LT(columns[0] / counts[0] + picture.width / 8.0, columns[1] / counts[1]);
}

TEST_F(FullInstall, TheEnginesPageRuns) {
    EXPECT_HOLDS(follow("engines.md"), "download.glb: 3682 triangles drawn");
    shell("draw/draw scene.glb scene.pgm");
    for (const std::string name : {"default", "compact", "meshlets", "download", "lod"}) {
        EXPECT_LT(share_that_differs(dir / "scene.pgm", dir / (name + ".pgm")), 0.01) << name;
    }
    const std::string counts = shell("scenepress run lod -i scene.glb -o lod.glb --quiet --set "
                                     "lod.group_triangles=128 --set lod.root_triangles=16\n"
                                     "draw/draw lod.glb finest.pgm; draw/draw lod.glb coarse.pgm 0.01");
    EXPECT_THAT(counts, MatchesRegex("lod.glb: 3682 triangles drawn\nlod.glb: 1?[0-9]{3} triangles drawn\n"));
    EXPECT_LT(share_that_differs(dir / "scene.pgm", dir / "finest.pgm"), 0.01);
    EXPECT_LT(share_that_differs(dir / "scene.pgm", dir / "coarse.pgm"), 0.1);
    EXPECT_LT(share_covered_once(read_picture(dir / "download.png"), read_text(dir / "scene.pgm")), 0.002);
    write_flag(dir);
    EXPECT_EQ(shell(R"(export VK_ADD_DRIVER_FILES="$LIBRARIES/share/vulkan/icd.d"
        export VK_ADD_LAYER_PATH="$LIBRARIES/share/vulkan/explicit_layer.d" VK_INSTANCE_LAYERS=VK_LAYER_KHRONOS_validation
        scenepress run compact -i flag.gltf -o flag.glb --quiet
        mesh-shader/mesh-shader flag.glb flag.png)"),
              "");
    expect_flag(read_picture(dir / "flag.png"));
    EXPECT_HOLDS(read_text(dir / "draw/CMakeCache.txt"), "/kit/lib/cmake/scenepress_decode");
    EXPECT_EQ(shell("cd kit; LC_ALL=C; echo * include/*/* lib/* lib/cmake/* share/*/* share/*/shaders/*"),
              "include lib share include/scenepress/abi_types.h include/scenepress/decode.h lib/cmake "
              "lib/libscenepress_decode.a lib/libscenepress_decode.so lib/libscenepress_decode.so.1 "
              "lib/cmake/scenepress_decode share/scenepress/decode share/scenepress/shaders "
              "share/scenepress/shaders/decoders.glsl share/scenepress/shaders/decoders.hlsl "
              "share/scenepress/shaders/scenepress\n");
    EXPECT_THAT(shell("readelf -d kit/lib/*.so"), Not(HasSubstr("PATH")));

    // GPU geometry's examples, against our renderer's picture of the floats.
    shell("scenepress-view render scene.glb -o normals.png --size 320x240 --supersample 1 --view normals\n"
          "rays/ray-tracer compact.glb trace.spv hits.png --normals");
    const Image normals = read_picture(dir / "normals.png");
    const auto is_drawn = [&](size_t pixel) { return normals.pixels[pixel + 2] != normals.pixels[2]; };
    for (const std::string_view name : {"engine.png", "streamed.png", "traced.png", "hits.png"}) {
        const Image image = read_picture(dir / name);
        size_t drawn = 0;
        size_t wrong = 0;
        std::set<uint8_t> reds;
        for (size_t i = 0; i < normals.pixels.size(); i += 4) {
            bool is_wrong = is_drawn(i) != (image.pixels.at(i + 3) > 0);
            for (size_t k = i; k < i + 3 && is_drawn(i) && name == "hits.png"; ++k) {
                is_wrong = is_wrong || std::abs(image.pixels[k] - normals.pixels[k]) > 8;
            }
            drawn += is_drawn(i) ? 1 : 0;
            wrong += is_wrong ? 1 : 0;
            reds.insert(image.pixels[i]);
        }
        EXPECT_LT(wrong, drawn / 30) << name;
        EXPECT_GT(reds.size(), 20) << name;
    }
}

TEST_F(Install, TheDecodeLibrarysPageRuns) {
    SKIP_WITHOUT_PROGRAM("python3", "-c", "import ctypes");
    if (std::string_view(CXXFLAGS).find("-fsanitize") != std::string_view::npos) {
        GTEST_SKIP() << "Python cannot load a library that needs a sanitizer";
    }
    EXPECT_HOLDS(follow("decode.md"), "download.glb: 3682 triangles drawn");
    // The compiler may know the libraries' folder by itself.
    EXPECT_THAT(shell("ninja -C game -t deps | grep -E '/(glm|hwy|boost|scenepress)/' | grep -cv "
                      "\"$PWD/decode/\" || true"),
                "0\n");

    const auto first = load_scene(dir / "compact.glb").primitives.at(0);
    std::istringstream obj(read_text(dir / "first.obj"));
    std::vector<float> positions;
    std::vector<uint32_t> indices;
    std::array<double, 3> row{};
    for (char letter = 0; obj >> letter >> row[0] >> row[1] >> row[2];) {
        for (const double value : row) {
            letter == 'v' ? positions.push_back(static_cast<float>(value))
                          : indices.push_back(static_cast<uint32_t>(value) - 1);
        }
    }
    EXPECT_EQ(positions, floats_of(*first, "POSITION"));
    EXPECT_EQ(indices, indices_of(*first));
}

TEST_F(Install, TheCodecsPageRuns) {
    EXPECT_HOLDS(follow("codecs.md"), "unknown codec `example.delta/1`");
    EXPECT_LT(fs::file_size(dir / "coded.glb"), fs::file_size(dir / "uncoded.glb"));
    EXPECT_EQ(shell("grep -c '^f ' scene.obj"), "3682\n");
}

TEST_F(Install, TheSupercompressPageRuns) {
    EXPECT_HOLDS(follow("supercompress.md"), "whole file");
}

TEST_F(FullInstall, TheStreamsPageRuns) {
    EXPECT_HOLDS(follow("streams.md"), "3 primitives lost the side stream `example.area`");
    const Scene scene = load_scene(dir / "areas.glb");
    for (const auto& primitive : scene.primitives) {
        const std::vector<float> clusters = floats_of(*primitive, "example.area");
        const std::vector<float> parts = floats_of(*primitive, "example.part-area");
        EXPECT_EQ(parts.size(), (primitive->triangle_count() + 499) / 500);
        EXPECT_NEAR(std::reduce(clusters.begin(), clusters.end()), 1.1, 0.2); // a wavy square
        EXPECT_NEAR(std::reduce(clusters.begin(), clusters.begin() + primitive->parts()[0].cluster_count),
                    parts[0], 1e-4);
    }
}

TEST_F(FullInstall, TheStreamingPageRuns) {
    EXPECT_HOLDS(follow("streaming.md"), "First picture");
}

TEST_F(FullInstall, TheRuntimePageRuns) {
    follow("runtime.md");
    EXPECT_THAT(shell("ldd game/game"), Not(AnyOf(HasSubstr("shaderc"), HasSubstr("yaml"),
                                                  HasSubstr("assimp"), HasSubstr("meshopt"))));
    shell("scenepress run gct -i scene.glb -o gct.gltf; scenepress-view shaders gct.gltf -o spv\n"
          "game/game gct.gltf spv gct.png"); // whose registry loads nothing by name
    shell("scenepress-view render small.glb -o same.png --size 320x240 --supersample 1; cmp same.png "
          "game.png");
}

TEST_F(Install, TheBuildsPageRuns) {
    EXPECT_HOLDS(follow("builds.md"), "clusters: ");
    shell("scenepress verify scene.glb build/assets/scene.glb");
}

TEST_F(Install, APluginBuiltByClangWithLibcxxRunsAndThrows) {
    SKIP_WITHOUT_PROGRAM("clang++", "-stdlib=libc++", "-fsyntax-only", "-xc++", "-include", "span", "-");
    dir.write("p.yaml", "plugins: [build]\nnodes: [{use: import}, {use: paint-normals}]");
    EXPECT_HOLDS(
        shell(
            R"(CXX=clang++ CXXFLAGS=-stdlib=libc++ cmake -S "$PREFIX/share/scenepress/examples/paint-normals" -B build
                          cmake --build build
                          ldd build/paint-normals.so)"),
        "libc++.so");
    EXPECT_HOLDS(shell("scenepress run p.yaml -i scene.glb"), "1,970 vertices painted");
    EXPECT_HOLDS(
        shell(R"(! scenepress run p.yaml -i "$PREFIX/share/scenepress/template/sample.gltf")"),
        "sample.gltf: mesh \"Triangle\", primitive 0: paint-normals: there are no normals to paint with");
}

TEST_F(Install, TouchingATextureRebuildsOnlyItsScene) {
    const std::string sample = read_text(prefix / "share/scenepress/template/sample.gltf");
    for (const std::string name : {"a", "b"}) {
        dir.write(name + " $#.png", "\x89PNG\r\n\x1a\n");
        dir.write(name + ".gltf", R"({"images": [{"uri": ")" + name + "%20$%23.png\"}]," + sample.substr(1));
    }
    dir.write("p.yaml", "nodes: [{use: import}, {use: export}]");
    dir.write("CMakeLists.txt",
              "cmake_minimum_required(VERSION 3.21)\nproject(game NONE)\nfind_package(scenepress REQUIRED)\n"
              "scenepress_add_asset(a INPUT a.gltf OUTPUT a.glb)\n"
              "scenepress_add_asset(b INPUT b.gltf OUTPUT b.gltf PIPELINE p.yaml)\n");
    const auto rebuilt_after = [&](const std::string& change) {
        // The pause outlasts the tick of the file system's clock.
        return shell("sleep 0.05; " + change +
                     "; ninja -C build | sed -n 's/.*Compressing //p' | sort | tr -d '\\n'");
    };
    EXPECT_EQ(rebuilt_after("cmake -B build >/dev/null"), "ab");
    EXPECT_EQ(rebuilt_after("true"), "");
    EXPECT_EQ(rebuilt_after("touch a*.png"), "a");
    EXPECT_EQ(rebuilt_after("touch p.yaml"), "b");
    EXPECT_EQ(rebuilt_after("touch \"$PREFIX/lib/scenepress/export.so\""), "ab");
}

} // namespace
} // namespace scenepress::test
