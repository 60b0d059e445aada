// What docs/limits.md promises: refusal past each limit, and whole outputs whenever a run stops.
#include "scenepress/gltf/gltf.hpp"
#include "support/files.hpp"
#include "support/gltf_file.hpp"
#include "support/run.hpp"

#include <gmock/gmock.h>

#include <csignal>
#include <unistd.h>

namespace scenepress::test {
namespace {

namespace fs = std::filesystem;
using namespace std::string_literals;
using std::to_string;
using testing::AllOf;
using testing::HasSubstr;
using testing::StartsWith;

#if defined(__SANITIZE_ADDRESS__) // which reserves terabytes, and runs slower
constexpr const char* caps = "ulimit -t 60; export ASAN_OPTIONS=hard_rss_limit_mb=1024";
#else
constexpr const char* caps = "ulimit -t 5; ulimit -d 400000";
#endif

std::string repeated(const std::string& text, size_t count, const char* between = "") {
    std::string result = text;
    for (size_t i = 1; i < count; ++i) {
        result.append(between).append(text);
    }
    return result;
}

class Limit : public testing::Test {
protected:
    Limit() { file.place(triangles({0, 0, 0, 1, 0, 0, 0, 1, 0}, {0, 1, 2})); }

    Outcome run_capped(const std::string& pipeline, const std::string& limits = caps) {
        file.write(dir / "in.gltf");
        return run_program({"sh", "-c", limits + R"(; exec "$0" run "$1" -i in.gltf -o out.gltf --threads 2)",
                            build_dir() / "bin/scenepress", pipeline},
                           dir.path());
    }

    void expect_refused(const std::string& cause, const std::string& pipeline = "default") {
        const Outcome outcome = run_capped(pipeline);
        EXPECT_EQ(outcome.status, 1);
        EXPECT_THAT(outcome.err,
                    AllOf(StartsWith(pipeline.ends_with(".yaml") ? "" : "in.gltf: "), HasSubstr(cause)));
        EXPECT_FALSE(fs::exists(dir / "out.gltf"));
    }

    void expect_yaml_refused(const std::string& yaml, const std::string& cause) {
        dir.write("p.yaml", yaml);
        expect_refused(cause, "p.yaml");
    }

    TempDir dir;
    GltfFile file;
};

TEST_F(Limit, JsonNesting) {
    file.set("/extras", repeated("[", 512) + repeated("]", 512));
    expect_refused("nested more than 512 deep");
    file.set("/extras", repeated("[", 511) + repeated("]", 511));
    EXPECT_EQ(run_capped("default").status, 0);
}

TEST_F(Limit, AnAccessorOfBillionsOfZeros) {
    file.set("/accessors/0", R"({"componentType": 5126, "type": "VEC3", "count": 4000000000})");
    expect_refused("accessor 0: the file's counts call for more than 2");
}

TEST_F(Limit, AMeshoptViewOfBillions) {
    file.set(
        "/bufferViews/0/extensions/EXT_meshopt_compression",
        R"({"buffer": 0, "byteLength": 36, "byteStride": 12, "count": 4000000000, "mode": "ATTRIBUTES"})");
    expect_refused("cannot back");
}

TEST_F(Limit, ADracoHeaderOfBillions) {
    const std::string billions = "\xFF\xFF\xFF\xFF\x04";
    const std::string points = "DRACO\2\3\0\0\0\0\0\0\0\x70"s;
    const std::string sequential = "DRACO\2\2\1\0\0\0\1"s + billions;
    const std::string edgebreaker = "DRACO\2\2\1\1\0\0\0"s + billions + billions;
    for (const std::string& start : {points, sequential, edgebreaker}) {
        const std::string bytes = start + std::string(32, '\1');
        file.set("/meshes/0/primitives/0/extensions/KHR_draco_mesh_compression/bufferView",
                 to_string(file.view(std::as_bytes(std::span(bytes)))));
        expect_refused("cannot back");
    }
}

TEST_F(Limit, ThousandsOfViewsOfTheSameBytes) {
    file.view(std::vector<char>(1 << 20));
    for (int i = 0; i < 10000; ++i) {
        file.add("/bufferViews",
                 R"({"buffer": 0, "byteLength": 1000000, "byteOffset": )" + to_string(i) + "}");
    }
    expect_refused("cannot back");
}

TEST_F(Limit, MorphTargets) {
    file.set("/meshes/0/primitives/0/targets", "[" + repeated(R"({"POSITION": 0})", 16385, ",") + "]");
    expect_refused("more than 16384 morph targets");
    file.set("/meshes/0/weights", "[" + repeated("0", 16000, ",") + "]");
    file.set("/meshes/0/primitives", "[" + repeated("{}", 50000, ",") + "]");
    expect_refused("cannot back");
}

TEST_F(Limit, BlocksThatTheStreamLacks) {
    file.set("/meshes/0/primitives/0/extensions/SCENEPRESS_geometry/streams",
             R"([{"name": "clusters", "bufferView": 0,
        "type": "scenepress.dgf/1", "count": 60000000, "params": [60000000, 0, 3840000000, 3840000000, 64, 64]}])");
    expect_refused("too short for its blocks");
}

TEST_F(Limit, ImagePixels) {
    dir.write("a.png",
              "\x89PNG\r\n\x1A\n\0\0\0\rIHDR\0\0\x75\x30\0\0\x75\x30\x08\x06\0\0\0\x66\x27\xF8\xBA"s +
                  tiny_png().substr(33));
    file.set("/images", R"([{"uri": "a.png"}])");
    file.set("/textures", R"([{"source": 0}])");
    file.set("/materials", R"([{"emissiveTexture": {"index": 0}}])");
    expect_refused("16384 pixels, not 30000x30000", "textures");
}

TEST_F(Limit, YamlSizeNestingAndAliases) {
    expect_yaml_refused(repeated("#", 2 << 20), "p.yaml: a pipeline file is at most 1 MiB");
    expect_yaml_refused("nodes:\n" + repeated("- ", 100000), "nest more than 16 deep");
    std::string laughs = "a0: &a0 [ha, ha]\n";
    for (int i = 1; i < 40; ++i) {
        laughs += "a" + to_string(i) + ": &a" + to_string(i) + " [" +
                  repeated("*a" + to_string(i - 1), 2, ",") + "]\n";
    }
    expect_yaml_refused(laughs, "aliases expand to more than 2 MiB");
}

TEST_F(Limit, PipelinesInPipelines) {
    expect_yaml_refused("nodes: [{use: p.yaml}]", "p.yaml uses itself");
    for (int level = 0; level < 12; ++level) {
        std::string yaml = "nodes:\n";
        for (int i = 0; i < 20; ++i) {
            yaml += "- {id: n" + to_string(i) +
                    ", use: " + (level ? to_string(level - 1) + ".yaml" : "weld") + "}\n";
        }
        dir.write(to_string(level) + ".yaml", yaml);
    }
    expect_refused("at most 1000 nodes", "6.yaml");
    expect_refused("nest more than 8 deep", "11.yaml");
}

#if !defined(__SANITIZE_ADDRESS__)
TEST_F(Limit, RunningOutOfMemoryIsAnError) {
    file.set("/accessors/0", R"({"componentType": 5126, "type": "VEC3", "count": 20000000})");
    const Outcome outcome = run_capped("default", "ulimit -d 100000");
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(outcome.err, AllOf(StartsWith("in.gltf: "), HasSubstr("out of memory")));
}
#endif

/// Replaces one scene of a .gltf file, a .bin file and an image by another.
class Replacing : public testing::TestWithParam<const char*> {
protected:
    Replacing() {
        for (const auto& [name, cells] : {std::pair("old", 2), std::pair("new", 30)}) {
            GltfFile file;
            file.place(patch(cells));
            dir.write(name + ".png"s, tiny_png() + name);
            file.add("/images", R"({"uri": ")"s + name + R"(.png"})");
            file.write(dir / (name + ".gltf"s));
        }
    }

    void write(const std::string& name) const {
        OutputFiles files;
        write_gltf(load_scene(dir / (name + ".gltf")), output, files);
        files.commit();
    }

    Outcome run_with_fault(int signal, int call) const {
        fs::remove_all(output.parent_path());
        write("old");
        return run_program({"env", "--default-signal", "LD_PRELOAD="s + FAULT_LIBRARY,
                            "FAULT_SIGNAL=" + to_string(signal), "FAULT_AT=" + to_string(call),
                            build_dir() / "bin/scenepress", "compress", dir / "new.gltf", output});
    }

    /// "old" or "new" if all the output's parts are of that scene.
    std::string standing() const {
        const Scene scene = load_scene(output);
        const std::string name(scene.views.at(0).text().substr(tiny_png().size()));
        return triangle_count(scene) == (name == "old" ? 8 : 1800) ? name : "mixed";
    }

    bool has_temporary_files() const {
        return std::ranges::any_of(fs::directory_iterator(output.parent_path()),
                                   [](const fs::path& file) { return file.extension() == ".tmp"; });
    }

    TempDir dir;
    fs::path output = dir / "out" / ("a."s + GetParam());
};

TEST_P(Replacing, AKillCtrlCOrAFullDiskAtAnyCallLeavesAWholeScene) {
    const auto whole = testing::AnyOf("old", "new");
    int call = 1;
    for (; run_with_fault(SIGKILL, call).status == 128 + SIGKILL; ++call) {
        SCOPED_TRACE(call);
        EXPECT_THAT(standing(), whole);

        EXPECT_EQ(run_with_fault(SIGINT, call).status, 128 + SIGINT);
        EXPECT_THAT(standing(), whole);
        EXPECT_FALSE(has_temporary_files());

        if (const Outcome outcome = run_with_fault(0, call); outcome.status == 0) {
            EXPECT_EQ(standing(), "new");
        } else {
            EXPECT_THAT(outcome.err, HasSubstr("cannot be written: No space left"));
            EXPECT_THAT(standing(), whole);
        }
    }
    EXPECT_GT(call, 3);
    EXPECT_EQ(standing(), "new");
    EXPECT_FALSE(has_temporary_files());
}

TEST_P(Replacing, AFileSizeLimitLeavesTheOldSceneAndNothingElse) {
    write("old");
    const Outcome outcome = run_program({"sh", "-c", R"(ulimit -f 16; exec "$0" decompress "$1" "$2")",
                                         build_dir() / "bin/scenepress", dir / "new.gltf", output});
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(outcome.err, HasSubstr("cannot be written: File too large"));
    EXPECT_EQ(standing(), "old");
    EXPECT_FALSE(has_temporary_files());
}

TEST_P(Replacing, AReadOnlyFolderKeepsTheOldScene) {
    write("old");
    fs::permissions(output.parent_path(), fs::perms(0555));
    const uid_t user = geteuid();
    constexpr uid_t nobody = 65534;
    ASSERT_EQ(seteuid(user == 0 ? nobody : user), 0); // root may write anywhere
    EXPECT_THAT([&] { write("new"); }, testing::ThrowsMessage<std::runtime_error>(
                                           HasSubstr("cannot be written: Permission denied")));
    ASSERT_EQ(seteuid(user), 0);
    fs::permissions(output.parent_path(), fs::perms(0755));
    EXPECT_EQ(standing(), "old");
}

INSTANTIATE_TEST_SUITE_P(Output, Replacing, testing::Values("glb", "gltf"),
                         [](const auto& test) { return test.param; });

} // namespace
} // namespace scenepress::test
