// What the `lod` node promises of its levels.
#include "shapes.hpp"

#include "scenepress/scene/share.hpp"

namespace scenepress::test {
namespace {

using namespace testing;

/// Up to three rings, which may lie in each other or be one and the same, with any seams.
Primitive random_closed_mesh(Random& random) {
    Soup soup;
    for (uint32_t rings = 1 + random.below(3); rings > 0; --rings) {
        Ring{.side = 6 + 4 * random.below(5),
             .roughness = 0.04F * static_cast<float>(random.below(3)),
             .island_side = 1U << random.below(6),
             .seed = random.below(2),
             .center = vec3(random.below(3), 0, 0)}
            .add_to(soup);
    }
    return soup.primitive(random.below(2) == 0);
}

TEST(Lod, RandomCutsOfRandomMeshesHaveNoCrack) {
    size_t mixed_cuts = 0;
    for (uint32_t seed = 0; seed < 24; ++seed) {
        Random random(seed);
        const Primitive input = random_closed_mesh(random);
        const std::string encoder = seed % 3 == 0 ? "" : node(seed % 3 == 1 ? "dgf" : "compact", "bits: 12");
        const Levels levels(run_nodes(lod(64 << random.below(3)) + encoder, input).primitive);
        ASSERT_FALSE(levels.parts.empty()) << seed;
        for (const uint32_t percent : {0, 70, 80, 85, 90, 95, 100}) {
            const Cut cut = levels.random_cut(random, percent);
            EXPECT_EQ(EdgeBalance().add(levels.triangles(cut)).open_edges(), 0U) << seed << ", " << percent;
            mixed_cuts += levels.parts[cut.front()].level < levels.parts[cut.back()].level ? 1 : 0;
        }
    }
    EXPECT_GT(mixed_cuts, 30U);
}

TEST(Lod, CutsByTheViewHaveNoCrackAndGetCoarserWithDistance) {
    const Levels levels(run_nodes(lod(128), Ring{.side = 48, .roughness = 0.002F}.primitive()).primitive);
    std::vector<size_t> counts;
    for (const float distance : {1.5F, 4.0F, 12.0F, 40.0F, 120.0F, 400.0F, 1200.0F}) {
        const Cut cut = sp::hierarchy::cut(levels.parts, [&](const auto& part) {
            return sp::hierarchy::is_too_coarse(part, {distance, 0, 0}, 0.01F, 0.01F);
        });
        EXPECT_EQ(EdgeBalance().add(levels.triangles(cut)).open_edges(), 0U) << distance;
        counts.push_back(levels.triangles(cut).size());
    }
    EXPECT_TRUE(std::ranges::is_sorted(counts, std::greater()));
    EXPECT_GT(counts.front(), 100 * counts.back());
}

size_t cracks_between_halves(const std::string& nodes) {
    const RunResult result =
        run_yaml("nodes: [" + nodes + "]",
                 scene_of({Ring{.end_row = 10}.primitive(), Ring{.first_row = 10}.primitive(true)}));
    const Levels first(*result.scene.primitives[0]);
    const Levels second(*result.scene.primitives[1]);
    EXPECT_LT(first.triangles(first.roots()).size(), 480U / 4);
    Random random(1);
    size_t cracks = 0;
    for (const uint32_t one : {0, 80, 100}) {
        for (const uint32_t other : {0, 80, 100}) {
            cracks += EdgeBalance()
                          .add(first.triangles(first.random_cut(random, one)))
                          .add(second.triangles(second.random_cut(random, other)))
                          .open_edges();
        }
    }
    return cracks;
}

TEST(Lod, SeamsBetweenPrimitivesStayClosedUnderAnyTwoCuts) {
    EXPECT_EQ(cracks_between_halves(lod(128)), 0U);
    EXPECT_EQ(cracks_between_halves(lod(128) + node("dgf")), 0U);
    EXPECT_GT(cracks_between_halves(lod(128, "seams: false")), 0U);
}

TEST(Lod, OnlyTheEdgesThatMeetAnotherPrimitiveAreKept) {
    // The second sheet has half as many vertices along the seam, so every other one is a T-junction.
    Primitive beside = sheet(8);
    auto positions = floats<vec3>(beside, "POSITION");
    std::ranges::for_each(positions, [](vec3& p) { p.x += 1; });
    set_floats(beside, "POSITION", positions);
    const RunResult result = run_yaml("nodes: [" + lod(128) + "]", scene_of({sheet(16), beside}));
    const Levels levels(*result.scene.primitives[0]);
    std::set<float> on_seam;
    std::set<float> opposite;
    for (const Corners& corners : levels.triangles(levels.roots())) {
        for (const vec3& p : corners) {
            if (p.x == 0 || p.x == 1) {
                (p.x == 1 ? on_seam : opposite).insert(p.y);
            }
        }
    }
    EXPECT_EQ(on_seam.size(), 17U);
    EXPECT_LT(opposite.size(), 6U);
}

TEST(Lod, TJunctionsWithinAPrimitiveAreKept) {
    Soup soup;
    for (const uint32_t size : {16, 8}) {
        const vec3 shift(size == 8 ? 1 : 0, 0, 0);
        for (const auto& [a, b, c] : all_triangles(sheet(size))) {
            soup.add({a + shift, b + shift, c + shift});
        }
    }
    const Levels levels(run_nodes(lod(4096), soup.primitive(false)).primitive);
    std::set<float> on_seam;
    for (const Corners& corners : levels.triangles(levels.roots())) {
        for (const vec3& p : corners) {
            on_seam.insert(p.x == 1 ? p.y : 0);
        }
    }
    EXPECT_EQ(on_seam.size(), 17U);
}

TEST(Lod, TheFinestLevelIsTheFlatResult) {
    Soup soup;
    Ring{.island_side = 5}.add_to(soup);
    Ring{.side = 8, .roughness = 0, .center = vec3(0, 0.8F, 0)}.add_to(soup);
    soup.add({vec3(1), vec3(1), vec3(2)}, {vec2(0, 0), vec2(1, 0), vec2(1, 1)}); // it has no area
    const Primitive input = soup.primitive(false);
    for (const std::string& encoders :
         {node("dgf", "bits: 10") + node("attribute-pack"), node("compact", "bits: 10")}) {
        const Levels levels(run_nodes(lod(128) + encoders, input).primitive);
        EXPECT_EQ(sorted(levels.triangles(levels.finest())),
                  sorted(all_triangles(run_nodes(encoders, input).primitive)));
    }
}

TEST(Lod, SpheresHoldTheirTriangles) {
    const Levels levels(run_nodes(lod(64), Ring{.center = vec3(1000, -3, 7)}.primitive()).primitive);
    for (uint32_t i = 0; i < levels.parts.size(); ++i) {
        const auto& [center, radius] = levels.parts[i].bounds;
        for (const Corners& corners : levels.triangles({i})) {
            for (const vec3& p : corners) {
                ASSERT_LE(glm::distance(glm::dvec3(p), glm::dvec3(std::bit_cast<vec3>(center))), radius);
            }
        }
    }
}

TEST(Lod, FlatShadingAndUvIslandsGoOnSimplifying) {
    for (const uint32_t island_side : {1, 3, 1000}) {
        const Primitive built =
            run_nodes(lod(256), Ring{.side = 32, .island_side = island_side}.primitive(true)).primitive;
        const Levels levels(built);
        EXPECT_LE(levels.triangles(levels.roots()).size(), 16U) << island_side;
        const auto uvs = floats<vec2>(built, "TEXCOORD_0");
        const Indices indices = indices_of(built);
        for (size_t i = 0; i < indices.size(); ++i) {
            ASSERT_EQ(glm::floor(uvs[indices[i]]), glm::floor(uvs[indices[i / 3 * 3]]))
                << "a triangle spans islands";
        }
    }
}

TEST(Lod, FoliageKeepsItsArea) {
    const auto share_left = [](const std::string& with, float width) {
        const Levels levels(run_nodes(lod(512, with), bush(1500, width)).primitive);
        const auto coarse = levels.triangles(sp::hierarchy::cut_at_level(levels.parts, 5));
        EXPECT_LT(coarse.size(), 3000U / 16);
        return area_of(coarse) / area_of(levels.triangles(levels.finest()));
    };
    EXPECT_NEAR(share_left("", 1), 1, 0.1);
    EXPECT_NEAR(share_left("", 0.05F), 1, 0.1);
    EXPECT_LT(share_left("keep_area: false", 1), 0.25);
}

/// The error of the first coarser level of a flat sheet that has an attribute of noise.
template <class T>
float error_with_noise(const std::string& name, const std::string& with = "") {
    Primitive primitive = sheet(24);
    Random random(3);
    set_floats(primitive, name, random.many(primitive.vertex_count(), [&] { return T(random.direction()); }));
    const Levels levels(run_nodes(lod(4096, with), primitive).primitive);
    return sp::hierarchy::error_of(levels.parts, sp::hierarchy::cut_at_level(levels.parts, 1));
}

TEST(Lod, ErrorsCoverAttributesWhereTheShapeIsFlat) {
    constexpr float cell = 1.0F / 24;
    EXPECT_GT(error_with_noise<vec3>("NORMAL"), cell / 10);
    EXPECT_GT(error_with_noise<vec2>("TEXCOORD_0"), cell / 10);
    EXPECT_GT(error_with_noise<vec3>("COLOR_0"), cell / 10);
    EXPECT_LT(error_with_noise<vec3>("NORMAL", "normal_weight: 0"), cell / 100);
    EXPECT_LT(error_with_noise<vec2>("TEXCOORD_0", "uv_weight: 0"), cell / 100);
    EXPECT_LT(error_with_noise<vec3>("COLOR_0", "color_weight: 0"), cell / 100);
}

TEST(Lod, ASpikeThatTheSimplifierOverlooksDoesNotSetTheError) {
    // A needle on a gently rippled sheet: its tip may slide down within the planes of its own sides.
    Soup soup;
    for (const Corners& corners : all_triangles(sheet(32, 0.02F))) {
        soup.add(corners);
    }
    const std::array<vec3, 3> foot{vec3(0.5F, 0.5F, 0.1F), vec3(0.5001F, 0.5F, 0.1F),
                                   vec3(0.5F, 0.5001F, 0.1F)};
    for (size_t i = 0; i < 3; ++i) {
        soup.add({foot[i], foot[(i + 1) % 3], vec3(0.5F, 0.5F, 0.6F)});
    }
    const Levels levels(run_nodes(lod(4096), soup.primitive(false)).primitive);
    EXPECT_LT(sp::hierarchy::error_of(levels.parts, sp::hierarchy::cut_at_level(levels.parts, 2)), 0.02F);
}

TEST(Lod, DeformedAndSmallPrimitivesStayFlatAndAreCounted) {
    for (const char* name : {"JOINTS_0", "targets/0/NORMAL"}) {
        Primitive primitive = sheet(16);
        set_floats(primitive, name, std::vector(primitive.vertex_count(), vec4(0)));
        const Ran ran = run_nodes(lod(64), primitive);
        EXPECT_THAT(ran.primitive.side_streams(), IsEmpty());
        EXPECT_EQ(ran.noted("skinned or morphed"), 1U);
    }
    EXPECT_EQ(run_nodes(node("lod"), sheet(8)).noted("since they are small"), 1U);
}

TEST(Lod, OddMeshesGiveSoundLevelsOrNone) {
    Random random(5);
    const Indices tangle = random.many(3000, [&] { return random.below(200); });
    for (const float scale : {0.0F, 1e-30F, 1e-9F, 1.0F, 1e14F, 1e37F}) {
        Primitive primitive = mesh(random.many(200, [&] { return random.point() * scale; }), tangle);
        set_floats(primitive, "TEXCOORD_0",
                   random.many(200, [&] { return vec2(random.below(2) ? NAN : 1e38F); }));
        EXPECT_EQ(finest_triangle_count(run_nodes(lod(64), primitive).primitive), 1000U) << scale;
    }
    const Primitive line = mesh(random.many(200, [&] { return vec3(random.signed_unit(), 0, 0); }), tangle);
    EXPECT_EQ(finest_triangle_count(run_nodes(lod(64), line).primitive), 1000U);
}

TEST(Lod, OnePrimitiveHasTheSameBytesOnAnyThreads) {
    const Primitive input = Ring{.side = 64, .island_side = 3}.primitive();
    const Primitive on_all = run_nodes(lod(64), input).primitive;
    const auto limit = limit_threads(1);
    EXPECT_TRUE(are_equal(run_nodes(lod(64), input).primitive, on_all));
}

} // namespace
} // namespace scenepress::test
