// The cuts that the GPU chooses from levels of detail.
#include "caves.hpp"
#include "scenepress/scene/levels.hpp"

namespace scenepress::test {
namespace {

using namespace runtime;

class Cuts : public CaveTest {
protected:
    /// Caves of three sizes, one of them without levels: turned, stretched, mirrored, blended and behind a
    /// wall.
    Scene crowd(const std::string& encoders) {
        GltfFile file;
        place(file, cave(16, 1), "{}");
        place(file, cave(8, 2),
              R"({"alphaMode": "BLEND", "pbrMetallicRoughness": {"baseColorFactor": [1, 0, 0, 0.5]}})",
              R"("translation": [1, 1, 3])");
        file.place(square(4, -2));
        const auto number = [&](double reach) {
            return std::to_string(std::uniform_real_distribution(-reach, reach)(random));
        };
        for (int i = 0; i < 300; ++i) {
            std::string matrix;
            for (int entry = 0; entry < 15; ++entry) {
                matrix += (entry % 4 == 3 ? "0" : number(entry < 12 ? 0.4 : 12)) + ",";
            }
            file.add("/scenes/0/nodes",
                     std::to_string(file.add("/nodes", R"({"mesh": 0, "matrix": [)" + matrix + "1]}")));
        }
        return through(deep_levels + encoders, read(file));
    }

    static uint64_t triangles_in_cut(const Primitive& primitive, const auto& is_open) {
        uint64_t count = 0;
        for (const uint32_t part : sp::hierarchy::cut(hierarchy_of(primitive), is_open)) {
            count += primitive.parts()[part].triangle_count;
        }
        return count;
    }
};

TEST_F(Cuts, HaveNoCracksWithAnyClusterTypeOrNone) {
    Gpu older = device->gpu();
    older.mesh_shaders = false;
    const std::vector<std::pair<const char*, Gpu>> ways{
        {", {use: compact}", device->gpu()},
        {", {use: dgf}, {use: attribute-pack}", device->gpu()},
        {", {use: dgf}", older},
        {", {use: meshletize}", device->gpu()},
        {"", device->gpu()}};
    for (uint32_t seed = 0; const auto& [encoders, gpu] : ways) {
        SCOPED_TRACE(encoders);
        const char* sheared = R"("matrix": [1, 0.3, 0, 0, 0, -1.5, 0, 0, 0.4, 0, 1, 0, 0, 0, 0, 1])";
        ++seed;
        const GpuScene scene =
            upload(through(deep_levels + encoders, one_cave(24, seed, seed % 2 ? sheared : "")), gpu);
        const Renderer renderer(scene, *shaders, size);
        const Canvas canvas(gpu, size);
        std::set<uint64_t> counts;
        for (int i = 0; i < 20; ++i) {
            canvas.draw(renderer, look_around());
            ASSERT_EQ(count_faults(canvas.read()), 0) << "frame " << i;
            counts.insert(renderer.statistics().triangles);
        }
        EXPECT_GT(counts.size(), 10);
    }
}

TEST_F(Cuts, AreThoseOfTheCpuFromNearToFar) {
    const Scene source =
        through(deep_levels + ", {use: meshletize}", one_cave(40, 7, R"("scale": [3, 3, 3])"));
    const GpuScene scene = upload(source);
    EXPECT_EQ(scene.triangle_count(), 12 * 40 * 40);
    EXPECT_GT(scene.levels().tree(0).depth, 2);
    const Renderer renderer(scene, *shaders, size);
    const Canvas canvas(scene.gpu(), size);
    const auto drawn = [&](const Camera& camera, float pixels) {
        canvas.draw(renderer, {.view = camera.view(4.0 / 3),
                               .culling = {false},
                               .pixel_error = pixels,
                               .count_triangles = true});
        return renderer.statistics().triangles;
    };
    const Primitive& primitive = *source.primitives[0];
    std::set<uint64_t> counts;
    for (const float distance : {0.5F, 2.0F, 5.0F, 12.0F, 40.0F, 1e4F}) {
        const Camera camera{.eye = {0, 0, 3 * distance}, .near_plane = 0.3};
        const auto angle = float(2 * std::tan(camera.field_of_view / 2) / size.height * 3);
        const uint64_t expected = triangles_in_cut(primitive, [&](const sp::hierarchy::Part& part) {
            return is_too_coarse(part, {0, 0, distance}, 0.1F, angle);
        });
        EXPECT_EQ(drawn(camera, 3), expected) << distance;
        counts.insert(expected);
    }
    EXPECT_GT(counts.size(), 4);
    EXPECT_EQ(drawn({.eye = {0, 0, 1e4}}, 0), scene.triangle_count());
    // A pixel is a tenth of the mesh's unit.
    EXPECT_EQ(drawn({.eye = {0, 0, 50}, .half_height = 18, .far_plane = 100}, 0.5),
              triangles_in_cut(primitive, [](const sp::hierarchy::Part& part) { return part.error > 0.05; }));
}

TEST_F(Cuts, CullingNeverChangesTheirPicture) {
    for (const char* encoders : {", {use: compact}", ""}) {
        const GpuScene scene = upload(crowd(encoders));
        const Renderer renderer(scene, *shaders, size);
        const Canvas canvas(scene.gpu(), size);
        for (const Camera& camera :
             {Camera{.eye = {1, 2, 9}, .field_of_view = 1}, {.eye = {0, 0, -8}, .forward = {0, 0, 1}}}) {
            const auto draw = [&](const runtime::Culling& culling) {
                canvas.draw(renderer, {.view = camera.view(4.0 / 3),
                                       .culling = culling,
                                       .pixel_error = 2,
                                       .count_triangles = true});
                return std::pair(canvas.read(), renderer.statistics().triangles);
            };
            const std::array culled{draw({}), draw({}), draw({}), draw({.frozen = true}),
                                    draw({.occlusion = false})};
            const auto [all, all_count] = draw({.view = false});
            EXPECT_GT(count_colors(all), 50);
            for (const auto& [image, count] : culled) {
                EXPECT_EQ(psnr(image, all), INFINITY);
            }
            EXPECT_EQ(culled[3].second, culled[2].second);
            EXPECT_LT(culled[2].second, culled[4].second);
            EXPECT_LT(culled[4].second, all_count / 2);
        }
    }
}

TEST_F(Cuts, AFrozenOneStaysAsTheCameraMoves) {
    const GpuScene scene = upload(through(deep_levels + ", {use: meshletize}", one_cave(16, 3)));
    const Renderer renderer(scene, *shaders, size, {.view = DebugView::levels});
    const Canvas canvas(scene.gpu(), size);
    const auto draw = [&](double distance, bool frozen) {
        canvas.draw(renderer, {.view = Camera{.eye = {0, 0, distance}}.view(4.0 / 3),
                               .culling = {false, false, frozen},
                               .count_triangles = true});
        return renderer.statistics().triangles;
    };
    const uint64_t near = draw(4, false);
    const Image fine = canvas.read();
    const uint64_t far = draw(200, false);
    EXPECT_LT(far, near / 4);
    EXPECT_EQ(draw(4, true), far);
    EXPECT_LT(psnr(fine, canvas.read()), 20) << "levels have colours of their own";
}

TEST_F(Cuts, TooManyLeavesForAFrameAreReported) {
    const GpuScene scene = upload(through(deep_levels + ", {use: meshletize}", one_cave(16, 3)));
    const Renderer renderer(scene, *shaders, size, {.most_leaves = 20});
    const Canvas canvas(scene.gpu(), size);
    canvas.draw(renderer, {.view = view_of(scene.box()), .pixel_error = 0});
    EXPECT_TRUE(renderer.has_overflowed());
    canvas.draw(renderer, {.view = view_of(scene.box()), .pixel_error = 1000});
    EXPECT_FALSE(renderer.has_overflowed());
    EXPECT_ERROR(canvas.draw(renderer, {.pixel_error = -1}), "must not be negative");
}

} // namespace
} // namespace scenepress::test
