#include "runtime/examples/butterflies/model.hpp"
#include "runtime/examples/butterflies/swarm.hpp"
#include "support/files.hpp"
#include "support/run.hpp"

#include "scenepress/runtime/compiler.hpp"

#include <gtest/gtest.h>

#include <cstring>

namespace scenepress::test {
namespace {

using namespace butterflies;

/// Runs with synchronization validation, which must have nothing to say.
class Instancing : public ::testing::Test {
protected:
    void TearDown() override { EXPECT_EQ(device.take_messages(), std::vector<std::string>()); }

    Device device{{.validate = true}};
    const Gpu& gpu = device.gpu();
    ShaderCache shaders{{}, compile_glsl};
};

std::vector<SpInstance> instances_in(const Gpu& gpu, const GpuBuffer& buffer) {
    const std::vector<std::byte> bytes = download(gpu, buffer);
    std::vector<SpInstance> instances(bytes.size() / sizeof(SpInstance));
    std::memcpy(instances.data(), bytes.data(), bytes.size());
    return instances;
}

/// How many bright pixels have each kind's hue.
std::array<int, 8> pixels_by_kind(const Image& image) {
    const auto hue = [](glm::vec3 color) { return color - (color.r + color.g + color.b) / 3; };
    std::array<int, 8> counts{};
    for (size_t i = 0; i < image.pixels.size(); i += 4) {
        const glm::vec3 seen = hue({image.pixels[i], image.pixels[i + 1], image.pixels[i + 2]});
        for (size_t kind = 0; kind < kinds.size() && glm::length(seen) > 60; ++kind) {
            counts[kind] += glm::dot(glm::normalize(seen), glm::normalize(hue(kinds[kind].color))) > 0.985F;
        }
    }
    return counts;
}

// Validation does not follow buffer addresses, so here the records are written and read by transfers.
TEST_F(Instancing, TheRingOrdersWritesAndDraws) {
    constexpr uint32_t frames = 7;
    const GpuBuffer seen = create_buffer(gpu, frames * sizeof(uint32_t), Memory::download);
    InstanceRing ring(gpu, device.compute_queue(), device.compute_family(), 100);
    std::array<std::optional<Commands>, frames> draws;
    for (uint32_t frame = 0; frame < frames; ++frame) {
        const InstanceRing::Batch batch = ring.write([&](VkCommandBuffer commands, const GpuBuffer& records) {
            vkCmdFillBuffer(commands, records.handle, 0, VK_WHOLE_SIZE, frame + 1);
        });
        const VkBufferCopy word{0, frame * sizeof(uint32_t), sizeof(uint32_t)};
        vkCmdCopyBuffer(draws[frame].emplace(gpu.device, gpu.queue_family).begin(), batch.records.handle,
                        seen.handle, 1, &word);
        draws[frame]->submit(gpu.queue, {&batch.written, 1}, {&batch.drawn, 1});
    }
    run_now(gpu, [](VkCommandBuffer) {});
    std::array<uint32_t, frames> values{};
    std::memcpy(values.data(), seen.mapped, sizeof(values));
    EXPECT_EQ(values, (std::array<uint32_t, frames>{1, 2, 3, 4, 5, 6, 7}));
}

TEST_F(Instancing, TheSwarmMovesAndShowsEveryKind) {
    constexpr uint32_t count = 1003;
    const GpuScene model(gpu, shaders, built_registry().types(), make_model(built_registry()));
    Swarm swarm(device, shaders, model, count, {320, 180});
    const Camera camera = swarm.camera(Viewpoint::inside);
    const auto before = instances_in(gpu, swarm.advance(0.05F, camera));
    const Image first = swarm.canvas().read();
    for (int i = 0; i < 4; ++i) {
        swarm.advance(0.05F, camera);
    }
    const auto after = instances_in(gpu, swarm.advance(0.05F, camera));
    const Image last = swarm.canvas().read();

    ASSERT_EQ(after.size(), count);
    for (size_t i = 0; i < count; ++i) {
        // A quarter of a second at 3 to 5 wingspans a second, not always straight.
        const double way = glm::distance(transform_of(before[i])[3], transform_of(after[i])[3]);
        ASSERT_TRUE(way > 0.3 && way < 1.26) << "butterfly " << i << " flew " << way;
        ASSERT_NE(before[i].data.x, after[i].data.x) << "the wings of butterfly " << i;
    }
    EXPECT_LT(psnr(first, last), 25);
    for (const int pixels : pixels_by_kind(last)) {
        EXPECT_GT(pixels, 20) << ::testing::PrintToString(pixels_by_kind(last));
    }
}

TEST_F(Instancing, SharingWorkgroupsDoesNotChangeThePicture) {
    constexpr uint32_t count = 403;
    constexpr VkExtent2D size{320, 180};
    const GpuScene model(gpu, shaders, built_registry().types(), make_model(built_registry()));
    Swarm swarm(device, shaders, model, count, size);
    const Camera camera = swarm.camera(Viewpoint::inside);
    const Frame frame{.view = camera.view(16.0 / 9), .instances = swarm.advance(0.05F, camera).address};

    const auto draw = [&](std::vector<InstanceRun> runs, bool shared, const std::string& hook) {
        const RenderOptions options{
            .draw_nodes = false, .instances = std::move(runs), .deform_glsl = hook, .deform_reach = 1};
        const DrawPlan plan = plan_draws(model, options);
        EXPECT_EQ(plan.buckets.size(), 1);
        EXPECT_EQ(plan.bucket_records.at(0).tasks_per_workgroup > 1, shared && gpu.mesh_shaders);
        swarm.canvas().draw(Renderer(model, shaders, size, options), frame);
        return swarm.canvas().read();
    };
    const std::string fold = R"(void sp_deform(inout SpCorner corner, uvec4 data) {
        corner.position.y += 2.0 * abs(corner.position.x);
        corner.material = data.y;
    })";
    const Image shared = draw({{0, 0, count}}, true, fold);
    // Short runs take the ordinary path.
    EXPECT_GT(psnr(shared, draw({{0, 0, 200}, {0, 200, count - 200}}, false, fold)), 50);
    EXPECT_LT(psnr(shared, draw({{0, 0, count}}, true, "")), 25);
}

TEST(Butterflies, TimesItsFramesAndSavesTheLast) {
    const TempDir folder;
    const Outcome outcome =
        run_program({build_dir() / "bin" / "scenepress-butterflies", "--count=500", "--frames=4",
                     "--height=90", "--outside", "--validate", "-o", folder / "swarm.png"});
    ASSERT_EQ(outcome.status, 0) << outcome.err;
    EXPECT_HOLDS(outcome.out, "500 butterflies of 6 triangles, 500 in view");
    EXPECT_HOLDS(outcome.out, "frames a second");
    const std::string file = read_text(folder / "swarm.png");
    EXPECT_EQ(decode_image(std::as_bytes(std::span(file))).width, 160);
}

} // namespace
} // namespace scenepress::test
