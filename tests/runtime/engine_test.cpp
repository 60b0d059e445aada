// GPU geometry under the example engine, with no queue and no VMA, and with no barrier that the manual does
// not ask for.
#include "caves.hpp"
#include "engine.hpp"
#include "heap.hpp"
#include "scenepress/gltf/gltf.hpp"
#include "scenepress/scene/document.hpp"

#include <glm/ext/matrix_transform.hpp>

#include <atomic>

namespace scenepress::test {
namespace {

using namespace runtime;
using example::Object;

constexpr std::array<glm::vec4, 3> palette{{{1, 0.5, 0.25, 1}, {0.25, 1, 0.5, 1}, {0.5, 0.25, 1, 1}}};

/// The example's shading, for our renderer.
constexpr const char* same_shading = R"(
#include <scenepress/stages/surface.glsl>
const vec3 palette[] = vec3[](vec3(1, 0.5, 0.25), vec3(0.25, 1, 0.5), vec3(0.5, 0.25, 1));
void main() {
    sp_write(palette[inputs.material] * (0.55 + 0.45 * dot(sp_surface().normal, normalize(vec3(1, 2, 2)))), 1.0);
})";

/// An engine and its loop, with two frames in flight.
class Game {
public:
    Game(const Gpu& device, ShaderCache& shaders, VkExtent2D size, uint64_t pool_bytes = 0)
        : heap(device), engine(std::in_place, heap.gpu(), shaders, heap.whole(), pool_bytes),
          screen(device, size), queue_(device.queue) {
        std::memcpy(heap.whole().mapped, palette.data(), sizeof(palette));
        for (Slot& slot : slots_) {
            slot.commands.emplace(device.device, device.queue_family);
        }
        engine->resize(begin(), size);
        submit();
    }

    Uploader& begin() {
        Slot& slot = slots_[++frames_ % slots_.size()];
        commands = slot.commands->begin();
        return slot.uploader.emplace(heap.gpu(), commands);
    }
    void submit() { slots_[frames_ % slots_.size()].commands->submit(queue_); }
    void finish(const Frame& frame) {
        engine->draw(commands, frame.view, screen.image().view, frame.pixel_error);
        submit();
    }
    void draw(const Frame& frame) {
        begin();
        finish(frame);
    }
    /// Until no uploader keeps anything.
    void idle() {
        for (size_t i = 0; i < slots_.size(); ++i) {
            begin();
            submit();
        }
    }
    Image settled(const Frame& frame) {
        for (int calm = 0; calm < 5;) {
            draw(frame);
            calm = store().streaming().value_or(StreamingStatistics{}).is_loading ? 0 : calm + 1;
        }
        return screen.read();
    }
    GeometryStore& store() { return engine->store(); }

    Heap heap;
    std::optional<example::Engine> engine;
    Canvas screen;
    VkCommandBuffer commands{};

private:
    struct Slot {
        std::optional<Uploader> uploader;
        std::optional<Commands> commands;
    };

    VkQueue queue_;
    size_t frames_ = 0;
    std::array<Slot, 2> slots_;
};

class Engines : public CaveTest {
protected:
    /// All that the example draws is opaque.
    static size_t count_background(const Image& image) {
        size_t count = 0;
        for (size_t i = 3; i < image.pixels.size(); i += 4) {
            count += image.pixels[i] == 0 ? 1 : 0;
        }
        return count;
    }

    StreamedScene streamed_cave(int cells, uint32_t seed) {
        const auto path = dir / (std::to_string(seed) + ".glb");
        OutputFiles files;
        write_gltf(through(deep_levels + ", {use: compact}", one_cave(cells, seed)), path, files);
        files.commit();
        return open_gltf(path, built_registry().types());
    }

    void expect_the_renderers_picture(const std::string& nodes, bool mesh_shaders) {
        SCOPED_TRACE(nodes);
        GltfFile file;
        place(file, cave(16, 1), "{}");
        place(file, cave(12, 2), R"({"doubleSided": true})",
              R"("translation": [1.5, 0, 1], "scale": [0.6, 0.5, -0.7])");
        place(file, cave(8, 3), "{}", R"("translation": [-1.5, 0.5, 0], "scale": [-1, 0.5, 0.5])");
        const Scene scene = nodes.empty() ? read(file) : through(nodes, read(file));
        Gpu gpu = device->gpu();
        gpu.mesh_shaders = gpu.mesh_shaders && mesh_shaders;
        const GpuScene reference = upload(scene, gpu);
        const Frame frame{.view = view_of(reference.box()),
                          .background = nothing,
                          .pixel_error = 3,
                          .count_triangles = true};
        const Renderer renderer(reference, *shaders, size, {.fragment_glsl = same_shading});
        const Canvas expected(gpu, size);
        expected.draw(renderer, frame);
        expected.draw(renderer, frame);
        ASSERT_GT(count_colors(expected.read()), 100);

        Game game(gpu, *shaders, size);
        Uploader& uploader = game.begin();
        std::vector<Object> objects;
        for (uint32_t i = 0; i < scene.primitives.size(); ++i) {
            const StoredGeometry& stored = game.store().add(uploader, {&scene.primitives[i], 1});
            objects.push_back({&stored, 0, transform_of(reference.pose().instances[i]), i, i == 1});
        }
        game.engine->set_objects(uploader, objects);
        game.finish(frame);
        EXPECT_GT(psnr(game.screen.read(), expected.read()), same) << "in the frame that uploads it";
        game.draw(frame);
        EXPECT_GT(psnr(game.screen.read(), expected.read()), same);
    }
};

TEST_F(Engines, DrawWhatOurRendererDoes) {
    expect_the_renderers_picture("", true);
    expect_the_renderers_picture(deep_levels, true);
    expect_the_renderers_picture("{use: octahedral}, {use: weld}, {use: compact}", true);
    expect_the_renderers_picture(deep_levels + ", {use: compact}", true);
    expect_the_renderers_picture(deep_levels + ", {use: compact}", false);
}

TEST_F(Engines, CullByTheirOwnDepthBufferAcrossChangesOfPlan) {
    const Scene scene = through("{use: octahedral}, {use: weld}, {use: compact}", one_cave(16, 1));
    Game game(device->gpu(), *shaders, size);
    Uploader& uploader = game.begin();
    const StoredGeometry& stored = game.store().add(uploader, scene.primitives);
    const Frame frame{.view = Camera{.eye = {0, 0, 5}}.view(4.0 / 3)};
    const auto small_one_at = [&](double z) {
        return std::array{
            Object{&stored},
            Object{&stored, 0, glm::scale(glm::translate(glm::dmat4(1), {0, 0, z}), glm::dvec3(0.2)), 1}};
    };
    game.engine->set_objects(uploader, std::array{Object{&stored}});
    game.finish(frame);
    const Image alone = game.settled(frame);
    const uint64_t triangles = game.engine->culler().statistics().triangles;

    game.engine->set_objects(game.begin(), small_one_at(-2));
    game.finish(frame);
    EXPECT_EQ(psnr(game.screen.read(), alone), INFINITY);
    EXPECT_EQ(game.engine->culler().statistics().triangles, triangles) << "it is behind";

    game.engine->set_objects(game.begin(), small_one_at(2));
    game.finish(frame);
    EXPECT_LT(psnr(game.screen.read(), alone), different);
}

TEST_F(Engines, AddAndRemoveWhileFramesAreInFlightAndPartsStream) {
    std::vector<StreamedScene> files{streamed_cave(24, 1), streamed_cave(16, 2), streamed_cave(12, 3)};
    files.push_back({through(deep_levels + ", {use: compact}", one_cave(14, 4)), {}});
    files.push_back({through("{use: octahedral}, {use: weld}, {use: compact}", one_cave(8, 5)), {}});
    constexpr uint64_t pool_bytes = 120'000;
    Game game(device->gpu(), *shaders, size, pool_bytes);
    // Far away, and always drawn by a vertex shader, whose descriptors the layer follows.
    const Object witness{&game.store().add(game.begin(), one_cave(2, 6).primitives), 0,
                         glm::translate(glm::dmat4(1), {9, 0, 0})};
    game.submit();
    std::vector<Object> objects;
    for (int i = 0; i < 60 || game.store().streaming()->evicted_bytes == 0; ++i) {
        ASSERT_LT(i, 600);
        Uploader& uploader = game.begin();
        if (i % 3 == 0) {
            // What is removed first leaves a gap that the next may fill.
            while (objects.size() > random() % 4) {
                std::swap(objects[random() % objects.size()], objects.back());
                game.store().remove(uploader, *objects.back().geometry);
                objects.pop_back();
            }
            const auto& [scene, sources] = files[i == 0 ? 0 : random() % files.size()];
            objects.push_back(
                {.geometry = &game.store().add(uploader, scene.primitives, sources), .double_sided = true});
            objects.push_back(witness);
            game.engine->set_objects(uploader, objects);
            objects.pop_back();
        }
        if (i % 16 == 8) {
            game.engine->resize(uploader, size);
        }
        Frame frame = look_around();
        frame.pixel_error = std::min(frame.pixel_error, 2.0F);
        game.finish(frame);
        if (i % 4 == 3) {
            ASSERT_EQ(count_background(game.screen.read()), 0) << "frame " << i;
        }
        ASSERT_LE(game.store().streaming()->resident_bytes, pool_bytes);
    }
    Uploader& uploader = game.begin();
    for (const Object& object : objects) {
        game.store().remove(uploader, *object.geometry);
    }
    EXPECT_ERROR(game.store().remove(uploader, *objects[0].geometry), "not in this store");
    game.engine->set_objects(uploader, {});
    game.finish(look_around());
    EXPECT_EQ(count_background(game.screen.read()), size.width * size.height);
    EXPECT_EQ(game.store().streaming()->resident_bytes + game.store().streaming()->root_bytes, 0);
    game.idle();
    game.engine.reset();
    EXPECT_EQ(game.heap.bytes_in_use(), 0);
}

TEST_F(Engines, StreamOnAfterOthersComeAndGoAndGetTheirMemoryBack) {
    const StreamedScene staying = streamed_cave(20, 1);
    const StreamedScene passing = streamed_cave(24, 2);
    Frame frame = look_around();
    frame.pixel_error = 0.5;
    const auto show = [&](Game& game, Uploader& uploader, const StreamedScene& file) {
        const StoredGeometry& stored = game.store().add(uploader, file.scene.primitives, file.sources);
        game.engine->set_objects(uploader, std::array{Object{.geometry = &stored, .double_sided = true}});
        game.finish(frame);
        return &stored;
    };
    Game fresh(device->gpu(), *shaders, size, 2'000'000);
    show(fresh, fresh.begin(), staying);
    const Image roots = fresh.screen.read();
    const Image expected = fresh.settled(frame);
    ASSERT_LT(psnr(roots, expected), same);

    // Its records come after another's, and then move to larger tables.
    Game game(device->gpu(), *shaders, size, 2'000'000);
    const StoredGeometry* other = show(game, game.begin(), passing);
    const StoredGeometry* stored = show(game, game.begin(), staying);
    EXPECT_EQ(psnr(game.settled(frame), expected), INFINITY);
    std::vector<uint64_t> in_use;
    for (int round = 0; round < 3; ++round) {
        const StoredGeometry* next = show(game, game.begin(), passing);
        EXPECT_LT(psnr(game.settled(frame), expected), same);
        Uploader& uploader = game.begin();
        game.store().remove(uploader, *std::exchange(other, next));
        game.engine->set_objects(uploader, std::array{Object{.geometry = stored, .double_sided = true}});
        game.finish(frame);
        EXPECT_EQ(psnr(game.screen.read(), expected), INFINITY) << "its parts have stayed";
        game.idle();
        in_use.push_back(game.heap.bytes_in_use());
    }
    EXPECT_THAT(in_use, testing::Each(in_use[0]));
}

TEST_F(Engines, GoOnAfterAnAdditionFails) {
    const auto [scene, sources] = streamed_cave(12, 1);
    const Frame frame = look_around();
    Game game(device->gpu(), *shaders, size, 1'000'000);
    const StoredGeometry* stored = nullptr;
    int failures = 0;
    for (; !stored; game.submit()) {
        Uploader& uploader = game.begin();
        game.heap.fail_after(failures);
        try {
            stored = &game.store().add(uploader, scene.primitives, sources);
        } catch (const Error& error) {
            EXPECT_THAT(error.what(), testing::HasSubstr("out of GPU memory"));
            ++failures;
        }
    }
    game.heap.fail_after(-1);
    EXPECT_GT(failures, 8);
    EXPECT_EQ(stored->levels->groups.first, 0) << "the others left nothing in the tables";

    auto damaged = std::make_shared<PartSource>(*sources[0]);
    damaged->read = [](size_t) -> Primitive { throw Error("the disk is gone"); };
    Uploader& uploader = game.begin();
    EXPECT_ERROR(game.store().add(uploader, scene.primitives, {damaged}), "the disk is gone");
    game.engine->set_objects(uploader, std::array{Object{.geometry = stored, .double_sided = true}});
    game.finish(frame);
    EXPECT_EQ(count_background(game.settled(frame)), 0);
    EXPECT_ERROR(game.store().settle(), "needs Gpu::queue");
}

TEST_F(Engines, HearNothingOfAPartThatFailsAfterItsPrimitiveIsRemoved) {
    const auto [scene, sources] = streamed_cave(12, 1);
    enum Step { loading_roots, streaming, reading, removed };
    const auto step = std::make_shared<std::atomic<Step>>(loading_roots);
    auto slow = std::make_shared<PartSource>(*sources[0]);
    slow->read = [step, read = slow->read](size_t part) {
        if (Step expected = streaming; step->compare_exchange_strong(expected, reading)) {
            step->wait(reading);
            throw Error("the level was unloaded");
        }
        return read(part);
    };
    Frame frame = look_around();
    frame.pixel_error = 0;
    Game game(device->gpu(), *shaders, size, 1'000'000);
    Uploader& first = game.begin();
    const StoredGeometry* stored = &game.store().add(first, scene.primitives, {slow});
    game.engine->set_objects(first, std::array{Object{.geometry = stored, .double_sided = true}});
    *step = streaming;
    game.finish(frame);
    while (*step != reading) {
        game.draw(frame);
    }
    // The next takes the same numbers.
    Uploader& uploader = game.begin();
    game.store().remove(uploader, *stored);
    stored = &game.store().add(uploader, scene.primitives, sources);
    game.engine->set_objects(uploader, std::array{Object{.geometry = stored, .double_sided = true}});
    *step = removed;
    step->notify_all();
    game.finish(frame);
    EXPECT_EQ(count_background(game.settled(frame)), 0);
    EXPECT_GT(game.store().streaming()->resident_bytes, 0);
}

// The other tests rely on this. The layer does not look into mesh shaders.
TEST_F(Engines, AreToldByTheLayerOfAWriteThatADrawDoesNotWaitFor) {
    const Scene scene = one_cave(8, 1);
    Game game(device->gpu(), *shaders, size);
    Uploader& uploader = game.begin();
    game.engine->set_objects(uploader, std::array{Object{&game.store().add(uploader, scene.primitives)}});
    // No descriptor names it, but the heap's lies over it.
    const GpuBuffer unnamed = uploader.create(4);
    game.finish(look_around());
    game.begin();
    vkCmdFillBuffer(game.commands, unnamed.handle, 0, 4, 0);
    game.engine->draw_pass(game.commands, SP_REPLAY, game.screen.image().view, false);
    EXPECT_THAT(device->take_messages(), testing::Contains(testing::HasSubstr("READ_AFTER_WRITE")));
    game.begin();
    game.submit();
}

TEST_F(Engines, RecordOurRenderersFramesBackToBack) {
    GltfFile file;
    place(file, ball(24), R"({"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}})");
    add_texture(file, one_texel({200, 100, 50, 255}));
    place(file, square(1, 1.5), unlit(R"("baseColorFactor": [0, 1, 0, 0.5])", R"("alphaMode": "BLEND")"));
    Heap heap(device->gpu());
    Gpu gpu = heap.gpu();
    gpu.queue = device->gpu().queue;
    gpu.queue_family = device->gpu().queue_family;
    GpuScene scene = upload(compressed(read(file)), gpu);
    const RenderOptions options{.visibility = {.max_area = 1e9, .min_clusters = 0}};
    const Renderer renderer(scene, *shaders, size, options);
    const Canvas canvas(gpu, size);
    const View view = view_of(scene.box());
    run_now(gpu, [&](VkCommandBuffer commands) {
        for (int i = 0; i < 4; ++i) {
            scene.set_pose(commands, {});
            renderer.record(commands, {.view = view,
                                       .targets = {canvas.image().view},
                                       .culling = {.occlusion = i != 1},
                                       .count_triangles = i < 2});
        }
    });
    EXPECT_GT(count_colors(canvas.read()), 100);
    EXPECT_EQ(psnr(canvas.read(), picture(scene, view, options)), INFINITY);
}

} // namespace
} // namespace scenepress::test
