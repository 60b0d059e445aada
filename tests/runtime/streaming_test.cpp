// Parts that come from a file into a pool, and leave it.
#include "caves.hpp"
#include "scenepress/scene/levels.hpp"

#include <atomic>
#include <fstream>

namespace scenepress::test {
namespace {

using namespace runtime;
namespace fs = std::filesystem;

const std::string compact_node = ", {use: compact}";
const std::string coded_nodes = ", {use: compact}, {use: supercompress}";
const std::string dgf_nodes = ", {use: dgf}, {use: attribute-pack}";

class Streaming : public CaveTest {
protected:
    fs::path save(const std::string& nodes, const Scene& scene) {
        fs::path path = dir / "cave.glb";
        run_yaml("nodes: [" + nodes + ", {use: export, with: {path: '" + path.string() + "'}}]", scene);
        return path;
    }

    fs::path cave_file(const std::string& encoders = compact_node, uint32_t seed = 1) {
        return save(deep_levels + encoders, one_cave(32, seed));
    }

    static GpuScene stream(const fs::path& file, uint64_t pool_bytes) {
        return {device->gpu(), *shaders, built_registry().types(), file, pool_bytes};
    }

    static Image settled(GpuScene& scene, Frame frame) {
        const Renderer renderer(scene, *shaders, size);
        const Canvas canvas(scene.gpu(), size);
        frame.culling.occlusion = false;
        canvas.draw(renderer, frame);
        scene.settle();
        canvas.draw(renderer, frame);
        return canvas.read();
    }

    Frame at_its_finest() {
        Frame frame = look_around();
        frame.culling.view = false;
        frame.pixel_error = 0;
        return frame;
    }

    /// Draws frames as a game would, two at a time in flight, until the pool has turned over.
    void expect_no_cracks(const fs::path& file, double share_in_pool) {
        GpuScene scene = stream(file, 4'000'000);
        settled(scene, at_its_finest());
        const auto pool_bytes = uint64_t(share_in_pool * double(scene.streaming()->resident_bytes));
        scene = stream(file, pool_bytes);
        const Renderer renderer(scene, *shaders, size);
        const Canvas canvas(scene.gpu(), size);
        Frame frame;
        for (int i = 0; scene.streaming()->evicted_bytes < 2 * pool_bytes; ++i) {
            ASSERT_LT(i, 600) << "parts do not come and go: " << scene.streaming()->evicted_bytes << " of "
                              << pool_bytes;
            frame = i % 4 == 0 ? look_around() : frame;
            frame.pixel_error = std::min(frame.pixel_error, 2.0F);
            frame.targets = {canvas.image().view};
            run_now(scene.gpu(), [&](VkCommandBuffer commands) {
                for (int in_flight = 0; in_flight <= i % 2; ++in_flight) {
                    renderer.record(commands, frame);
                    scene.stream(commands);
                }
            });
            ASSERT_EQ(count_faults(canvas.read()), 0) << "frame " << i;
            ASSERT_LE(scene.streaming()->resident_bytes, pool_bytes);
        }
    }
};

TEST_F(Streaming, NoCrackOpensWhilePartsLoadAndLeave) {
    expect_no_cracks(cave_file(compact_node, 1), 0.35);
    expect_no_cracks(cave_file(coded_nodes, 3), 0.5);
    expect_no_cracks(cave_file(dgf_nodes, 2), 0.6);
}

TEST_F(Streaming, ASettledPictureIsThatOfTheWholeFile) {
    GltfFile file;
    place(file, cave(32, 4), R"({"doubleSided": true})");
    place(file, cave(12, 5), "{}", R"("translation": [0.4, 0, 0], "scale": [0.1, 0.1, -0.1])");
    file.place(square(0.1, -0.4));
    const fs::path path = save(deep_levels + compact_node, read(file));
    GpuScene whole(device->gpu(), *shaders, built_registry().types(), path);
    GpuScene streamed = stream(path, 4'000'000);
    EXPECT_EQ(streamed.triangle_count(), whole.triangle_count());
    EXPECT_EQ(streamed.box().high, whole.box().high);
    for (int i = 0; i < 5; ++i) {
        const Frame frame = i < 4 ? look_around() : at_its_finest();
        EXPECT_EQ(psnr(settled(streamed, frame), settled(whole, frame)), INFINITY);
        EXPECT_FALSE(streamed.streaming()->is_short || streamed.streaming()->is_loading);
    }
}

TEST_F(Streaming, ASmallerPoolGivesACoarserPictureAndNoHole) {
    const fs::path file = cave_file();
    const Frame frame = at_its_finest();
    uint64_t last = 0;
    for (const uint64_t pool_bytes : {0, 30'000, 200'000}) {
        GpuScene scene = stream(file, pool_bytes);
        const Image image = settled(scene, frame);
        EXPECT_EQ(count_faults(image), 0);
        EXPECT_TRUE(scene.streaming()->is_short);
        EXPECT_GE(scene.streaming()->resident_bytes, pool_bytes * 3 / 4);
        const Renderer renderer(scene, *shaders, size);
        Canvas(scene.gpu(), size).draw(renderer, frame);
        EXPECT_GT(renderer.statistics().triangles, last);
        last = renderer.statistics().triangles;
        EXPECT_LT(last, scene.triangle_count());
    }
}

TEST_F(Streaming, OnlyWhatTheViewNeedsIsRead) {
    StreamedScene opened = open_gltf(cave_file(), built_registry().types());
    PartSource counting = *opened.sources[0];
    std::atomic<size_t> reads = 0;
    counting.read = [&, read = counting.read](size_t part) {
        ++reads;
        return read(part);
    };
    const auto parts = counting.hierarchy.as<sp::hierarchy::Part>();
    GpuScene scene(device->gpu(), *shaders, built_registry().types(), opened.scene,
                   {std::make_shared<PartSource>(counting)}, 4'000'000);
    EXPECT_EQ(reads, std::ranges::count_if(parts, &sp::hierarchy::Part::is_root));
    settled(scene, {.view = Camera{.eye = {0, 0, 60}}.view(4.0 / 3)});
    EXPECT_LT(reads, parts.size() / 4);
    settled(scene, at_its_finest());
    EXPECT_EQ(reads, parts.size()) << "each once";
}

TEST_F(Streaming, AnEngineNeedsNoRenderer) {
    const Gpu& gpu = device->gpu();
    const auto [scene, sources] = open_gltf(cave_file(), built_registry().types());
    Uploader uploader(gpu);
    GeometryStore store(gpu, *shaders, 4'000'000);
    const StoredGeometry& stored = store.add(uploader, scene.primitives, sources);
    const GpuBuffer instances =
        uploader.upload(std::vector<SpInstance>{{{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}}});
    uploader.finish();
    TaskPlan plan;
    plan.add(stored.kind(0), std::array{stored.draw(0, 0, 1)});
    Culler culler(gpu, *shaders, plan);
    const GpuImage depth = create_image(gpu, size, VK_FORMAT_D32_SFLOAT, VK_IMAGE_USAGE_SAMPLED_BIT);
    culler.resize(size, depth.view);

    const auto resident_from = [&](const Camera& camera) {
        SpFrame frame = culler.constants();
        set_view(frame, camera.view(4.0 / 3));
        frame.instances = instances.address;
        frame.pixel_error = 1;
        store.describe(frame);
        run_now(gpu, [&](VkCommandBuffer commands) {
            culler.begin_frame(commands, frame, SP_TEST_VIEW);
            culler.cull(commands, SP_TEST_VIEW, plan.pages());
        });
        store.settle();
        return store.streaming()->resident_bytes;
    };
    EXPECT_EQ(resident_from({.eye = {0, 0, -9}}), 0) << "it is behind the camera";
    const uint64_t far = resident_from({.eye = {0, 0, 40}});
    EXPECT_GT(far, 0);
    EXPECT_GT(resident_from({.eye = {0, 0, 4}}), 3 * far);
}

TEST_F(Streaming, ADamagedPartIsAnErrorOnceItIsNeeded) {
    const fs::path file = cave_file();
    std::string bytes = read_text(file);
    const Buffer clusters = load_scene(file).primitives[0]->get(SP_CLUSTERS).buffer;
    bytes.replace(bytes.find(clusters.text().substr(0, 64)), 4, 4, '\xff');
    GpuScene scene = stream(dir.write("damaged.glb", bytes), 4'000'000);
    EXPECT_NO_THROW(settled(scene, {.view = Camera{.eye = {0, 0, 60}}.view(4.0 / 3)}));
    EXPECT_THAT(error_of([&] { settled(scene, at_its_finest()); }),
                testing::ContainsRegex("^[^ ]*damaged.glb: mesh 0, primitive 0: part 0: "));
}

TEST_F(Streaming, AFileThatIsCutBeforeOrMeanwhileIsAnError) {
    const fs::path file = cave_file();
    GpuScene scene = stream(file, 4'000'000);
    fs::resize_file(file, fs::file_size(file) / 2);
    EXPECT_ERROR(settled(scene, at_its_finest()), "cave.glb");
    EXPECT_ERROR(stream(file, 4'000'000), "cave.glb");
}

TEST_F(Streaming, EachPartAloneDecodesAsItDoesInTheWhole) {
    for (const std::string& encoders : {compact_node, dgf_nodes, coded_nodes}) {
        const fs::path file = save(deep_levels + encoders, one_cave(8, 1));
        const PartSource source = *open_gltf(file, built_registry().types()).sources.at(0);
        for (const char* name : {"POSITION", "NORMAL"}) {
            std::vector<float> joined;
            for (size_t part = 0; part < source.parts.as<sp_part>().size(); ++part) {
                std::ranges::copy(floats_of(source.read(part), name), std::back_inserter(joined));
            }
            EXPECT_EQ(joined, floats_of(*load_scene(file).primitives[0], name)) << encoders;
        }
    }
}

TEST_F(Streaming, NoDamageGetsPastAPartsValidator) {
    std::vector<std::string> good;
    for (const std::string& encoders : {compact_node, dgf_nodes, coded_nodes}) {
        good.push_back(read_text(save(deep_levels + encoders, one_cave(6, 1))));
    }
    size_t refused = 0;
    for (int i = 0; i < 600; ++i) {
        std::string bytes = good[i % good.size()];
        for (int flips = 0; flips < 4; ++flips) {
            bytes[bytes.size() - 1 - random() % (bytes.size() * 3 / 4)] ^= char(1 << random() % 8);
        }
        const std::string message = error_of([&] {
            const PartSource source =
                *open_gltf(dir.write("flipped.glb", bytes), built_registry().types()).sources.at(0);
            for (size_t part = 0; part < source.parts.as<sp_part>().size(); ++part) {
                EXPECT_EQ(indices_of(source.read(part)).size(),
                          3 * source.parts.as<sp_part>()[part].triangle_count);
            }
        });
        refused += message == "no error" ? 0 : 1;
        EXPECT_THAT(message, testing::AnyOf("no error", testing::HasSubstr("flipped.glb: ")));
    }
    EXPECT_GT(refused, 30);
}

TEST_F(Streaming, WhatCannotBeStreamedSaysWhatToDo) {
    for (const char* encoders : {", {use: meshletize}", ", {use: dgf}", ""}) {
        EXPECT_ERROR(stream(save(deep_levels + encoders, one_cave(6, 1)), 1000), "encode it with `compact`");
    }
    Gpu older = device->gpu();
    older.mesh_shaders = false;
    EXPECT_ERROR(GpuScene(older, *shaders, built_registry().types(), cave_file(), 1000),
                 "needs mesh shaders");
    EXPECT_FALSE(stream(save("{use: compact}", one_cave(6, 1)), 1000).streaming());
}

TEST_F(Streaming, TheProgramWaitsForASettledPicture) {
    cave_file();
    const auto view = [&](std::vector<std::string> words) {
        words.insert(words.begin(), build_dir() / "bin/scenepress-view");
        words.insert(words.end(), {"cave.glb", "--size", "80x60"});
        const Outcome outcome = run_program(words, dir.path());
        EXPECT_EQ(outcome.status, 0) << outcome.err;
        return outcome;
    };
    view({"render", "-o", "whole.png"});
    EXPECT_EQ(view({"render", "-o", "pool.png", "--pool", "4"}).err, "");
    view({"render", "-o", "coarse.png", "--pixel-error", "30"});
    EXPECT_EQ(read_text(dir / "pool.png"), read_text(dir / "whole.png"));
    EXPECT_NE(read_text(dir / "coarse.png"), read_text(dir / "whole.png"));
    EXPECT_HOLDS(view({"render", "-o", "pool.png", "--pool", "0.01"}).err, "the pool is too small");

    const boost::json::value report =
        parse(view({"flight", "--pool", "4", "--frames", "5", "--copies", "4", "--json"}).out);
    EXPECT_EQ(report.at("triangles"), 4 * 12 * 32 * 32);
    EXPECT_EQ(report.at("frame_ms").as_array().size(), 5);
}

} // namespace
} // namespace scenepress::test
