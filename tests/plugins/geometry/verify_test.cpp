// The verify node, and whole pipelines under its eye.
#include "meshes.hpp"
#include "support/files.hpp"
#include "support/validator.hpp"

#include <hwy/targets.h>

#include <set>

namespace scenepress::test {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;

/// Every kind of attribute, on a soup, a crowd of tiny triangles or a tangle, at any scale and place.
Primitive random_mesh(uint32_t seed) {
    Random random(seed);
    const size_t count = 3 + random.below(150);
    const float scale = std::exp2(static_cast<float>(random.below(60)) - 30);
    const vec3 origin = random.point() * scale * (random.below(4) ? 1.0f : 1e5f);
    const size_t kind = random.below(3);
    auto positions = random.many(count, [&] {
        const vec3 p = random.point();
        return origin + scale * (kind == 0          ? p
                                 : kind == 1        ? glm::round(p * 2.0f)
                                 : random.below(20) ? p * 1e-4f
                                                    : p);
    });
    const auto few = [&](const auto& make) { // so that some vertices are equal
        const auto choices = random.many(1 + random.below(count), make);
        return random.many(count, [&] { return choices[random.below(choices.size())]; });
    };
    Primitive primitive =
        mesh(positions, random.many(3 * (1 + random.below(200)), [&] { return random.below(count); }));
    set_floats(primitive, "NORMAL", few([&] { return random.below(30) ? random.direction() : vec3(0); }));
    if (random.below(2)) {
        const float tiles = std::exp2(static_cast<float>(random.below(20)));
        set_floats(primitive, "TANGENT",
                   few([&] { return vec4(random.direction(), random.below(2) ? 1 : -1); }));
        set_floats(primitive, "TEXCOORD_0", few([&] { return vec2(random.point()) * tiles; }));
        set_floats(primitive, "targets/0/POSITION", few([&] { return random.point(); }));
        primitive.set(plain_stream("COLOR_0", {SP_UINT8, 4, 1, 1}, count,
                                   Buffer::copy_of(few([&] { return random.below(UINT32_MAX); }))));
    }
    return primitive;
}

Primitive shaded_sheet(uint32_t size) {
    Primitive primitive =
        run_nodes(node("normals", "crease_angle: 180") + node("tangents"), sheet(size, 0.1f)).primitive;
    set_floats(primitive, "_ID", floats<vec2>(primitive, "TEXCOORD_0"));
    return primitive;
}

/// Through files, as users compare them. Empty if they agree.
std::string complaint(const Primitive& original, const Primitive& changed,
                      const std::string& setting = "verify.handedness=true") {
    const TempDir folder;
    for (const auto& [name, primitive] : {std::pair("a.glb", original), std::pair("b.glb", changed)}) {
        run_yaml("nodes: [{use: export}]", scene_of({primitive}),
                 {"export.path=" + (folder / name).string()});
    }
    const Outcome outcome = run_cli({"verify", "a.glb", "b.glb", "--set", setting}, folder.path());
    EXPECT_EQ(outcome.status, outcome.err.empty() ? 0 : 1);
    return outcome.err;
}

template <class T>
Primitive edited(Primitive primitive, const std::string& name, const T& change) {
    auto values = floats<T>(primitive, name);
    values[7] += change;
    set_floats(primitive, name, values);
    return primitive;
}

template <class Edit>
Primitive reindexed(Primitive primitive, const Edit& edit) {
    Indices indices = indices_of(primitive);
    edit(indices);
    set_indices(primitive, indices);
    return primitive;
}

TEST(Verify, AcceptsAnyOrderAndErrorsWithinTheBounds) {
    const Primitive original = shaded_sheet(4);
    const Primitive shuffled = reindexed(original, [](Indices& i) {
        std::rotate(i.begin(), i.begin() + 1, i.begin() + 3);
        std::rotate(i.begin(), i.begin() + 12, i.end());
    });
    EXPECT_EQ(complaint(original, edited(shuffled, "POSITION", vec3(0x1p-15, -0x1p-15, 0))), "");
    EXPECT_EQ(complaint(original, edited(shuffled, "NORMAL", vec3(0.004, 0, 0))), "");
    EXPECT_EQ(complaint(reindexed(original, [](Indices& i) { i.insert(i.end(), {4, 4, 5}); }), original), "");
    EXPECT_EQ(
        complaint(original, edited(original, "POSITION", vec3(0x1p-12, 0, 0)), "verify.position_bits=12"),
        "");
    EXPECT_EQ(complaint(mesh({{1, 2, 3}}, {0, 0, 0}),
                        run_nodes(node("weld"), mesh({{1, 2, 3}}, {0, 0, 0})).primitive),
              "");
}

TEST(Verify, NamesAndMeasuresEachKindOfDamage) {
    const Primitive original = shaded_sheet(4);
    const auto expect = [&](const Primitive& changed, const char* text) {
        EXPECT_THAT(complaint(original, changed), HasSubstr(text));
    };
    expect(edited(original, "POSITION", vec3(0x1p-12, 0, 0)),
           "\"mesh0\", primitive 0: POSITION is off by 0.0002441");
    expect(edited(original, "POSITION", vec3(0, 0, 9)), "6 of its 32 triangles are missing");
    expect(edited(original, "NORMAL", vec3(0.01, 0, 0)), "NORMAL is off by 0.5");
    expect(edited(original, "TANGENT", vec4(0, 0.01, 0, 0)), "TANGENT is off by 0.5");
    expect(edited(original, "TANGENT", vec4(0, 0, 0, -2)), "handedness has changed");
    expect(edited(original, "TEXCOORD_0", vec2(0, 0x1p-14)), "TEXCOORD_0 is off by 6.104e-05");
    expect(edited(original, "_ID", vec2(1e-7, 0)), "_ID has changed");
    expect(reindexed(original, [](Indices& i) { std::swap(i[0], i[1]); }),
           "1 of its 32 triangles are missing");
    expect(reindexed(original, [](Indices& i) { i.resize(i.size() - 3); }),
           "1 of its 32 triangles are missing");
    expect(reindexed(original, [](Indices& i) { i.insert(i.end(), {0, 1, 6}); }),
           "1 others have no original");
    Primitive stripped = original;
    stripped.remove("_ID");
    expect(stripped, "_ID is missing");
    EXPECT_THAT(complaint(reindexed(original, [](Indices& i) { i.insert(i.end(), {0, 1, 6}); }), original),
                HasSubstr("1 of its 33"));
}

TEST(Verify, HoldsEncodedGeometryToItsOwnBounds) {
    const Primitive original = shaded_sheet(4);
    const auto encoded = [](const Primitive& p, const char* bits) {
        return run_nodes(node("octahedral", bits), p).primitive;
    };
    EXPECT_EQ(complaint(original, encoded(original, "bits: 12")), "");
    EXPECT_THAT(complaint(original, encoded(edited(original, "NORMAL", vec3(0.001, 0, 0)), "bits: 31")),
                HasSubstr("NORMAL"));
    EXPECT_THAT(complaint(original, encoded(edited(original, "POSITION", vec3(1e-6, 0, 0)), "")),
                HasSubstr("POSITION"));
}

TEST(Verify, ExchangesPartnersAlongAChain) {
    // Copies of a triangle, each of which fits its own original and the next one's.
    const auto stack = [](float shift) {
        std::vector<vec3> positions;
        for (int i = 0; i < 40; ++i) {
            const float z = (static_cast<float>(i) + shift) * 0x1p-14f;
            positions.insert(positions.end(), {{0, 0, z}, {1, 0, z}, {0, 1, z}});
        }
        Indices indices(positions.size());
        std::iota(indices.begin(), indices.end(), 0);
        return mesh(positions, indices);
    };
    EXPECT_EQ(complaint(stack(0), stack(0.5f)), "");
    EXPECT_EQ(complaint(stack(0), stack(-0.5f)), "");
    EXPECT_NE(complaint(stack(0), stack(0.51f)), "");
}

bool is_allowed(const std::vector<std::string>& order) {
    const auto precedes = [&](const char* a, const char* b) {
        const auto later = std::ranges::find(order, b);
        return later == order.end() || std::find(later, order.end(), a) == order.end();
    };
    return precedes("octahedral", "diamond") && precedes("weld", "meshletize") && precedes("weld", "dgf") &&
           precedes("meshletize", "dgf");
}

TEST(Pipelines, KeepRandomMeshesWithinTheBoundsInEveryOrder) {
    uint32_t seed = 0;
    for (std::vector<std::string> order :
         std::vector<std::vector<std::string>>{{}, {"meshletize"}, {"dgf"}, {"meshletize", "dgf"}}) {
        order.insert(order.end(), {"weld", "octahedral", "diamond", "half-uv"});
        std::ranges::sort(order);
        do {
            if (!is_allowed(order)) {
                continue;
            }
            std::string nodes;
            for (const std::string& name : order) {
                nodes += node(name, name == "dgf" ? "bits: " + std::to_string(2 + seed % 23) : "");
            }
            nodes += node("verify") + node("decode") +
                     "{use: weld, id: reweld, with: {keep_degenerate: true}}, {use: verify, id: again}";
            for (int repeat = 0; repeat < 3; ++repeat) {
                EXPECT_NO_THROW(run_nodes(nodes, random_mesh(++seed))) << nodes << ", seed " << seed;
            }
        } while (std::ranges::next_permutation(order).found);
    }
}

TEST(Pipelines, RepairAndReduceAnyMesh) {
    const std::string nodes =
        node("normals", "overwrite: true") + node("tangents") + node("simplify") + node("octahedral");
    for (uint32_t seed = 0; seed < 100; ++seed) {
        EXPECT_EQ(run_nodes(nodes + node("diamond"), random_mesh(seed)).noted("non-finite"), 0) << seed;
    }
}

TEST(Pipelines, PassPointsAndEmptyMeshesThrough) {
    Primitive points(built_registry().types(), 0);
    set_floats<vec3>(points, "POSITION", {{1, 2, 3}, {1, 2, 3}});
    set_floats<vec3>(points, "NORMAL", {{0, 0, 1}, {0, 0, 1}});
    std::string nodes;
    for (const char* name : {"weld", "normals", "tangents", "simplify", "octahedral", "diamond", "half-uv",
                             "meshletize", "dedup", "stats", "verify"}) {
        nodes += node(name);
    }
    const Ran ran = run_nodes(nodes, points);
    EXPECT_TRUE(ran.primitive.is_plain());
    EXPECT_EQ(ran.primitive.vertex_count(), 2);
    EXPECT_EQ(ran.noted("passed through"), 1);
    Primitive empty = mesh({}, {});
    set_floats<vec2>(empty, "TEXCOORD_0", {});
    EXPECT_EQ(run_nodes(nodes, empty).primitive.triangle_count(), 0);
}

TEST(Pipelines, GiveTheSameBytesOnAnyThreadsAndSimdPath) {
    Primitive input = sheet(200, 0.2f);
    Indices indices = indices_of(input);
    remap(input, indices);
    std::iota(indices.begin(), indices.end(), 0);
    set_indices(input, indices);
    const auto bytes = [&](size_t threads, int64_t targets) {
        const auto limit = limit_threads(threads);
        hwy::SetSupportedTargetsForTest(targets);
        const Ran ran =
            run_nodes(node("normals", "crease_angle: 2") + node("tangents") + node("weld") +
                          node("octahedral") + node("diamond") + node("half-uv") + node("meshletize"),
                      input);
        std::string all;
        for (const Stream& stream : ran.primitive.streams()) {
            all += stream.buffer.text();
        }
        return all;
    };
    const int64_t supported = hwy::SupportedTargets();
    EXPECT_TRUE(bytes(1, supported & ~(HWY_SSE4 * 2 - 1)) == bytes(0, 0));
}

/// Takes the named bench scenes, or all of them. Returns how many it found.
size_t round_trip(const std::string& pipeline, const std::set<std::string>& names, int position_bits = 16) {
    const TempDir folder;
    std::vector<fs::path> written;
    const auto succeed = [](const std::vector<std::string>& arguments) {
        const Outcome outcome = run_cli(arguments);
        EXPECT_EQ(outcome.status, 0) << testing::PrintToString(arguments) << outcome.err;
    };
    for (const fs::path& scene : scenes_in(data_dir() / "corpus/bench")) {
        const std::string name = scene.stem().string();
        if (!names.empty() && !names.contains(name)) {
            continue;
        }
        const fs::path compressed = written.emplace_back(folder / (name + ".glb"));
        const fs::path plain = written.emplace_back(folder / (name + ".plain.glb"));
        succeed({"run", pipeline, "-i", scene, "-o", compressed});
        succeed({"verify", scene, compressed});
        succeed({"decompress", compressed, plain});
        succeed({"verify", scene, plain, "--set", "verify.position_bits=" + std::to_string(position_bits)});
    }
    EXPECT_EQ(validator_errors(written), "");
    return written.size() / 2;
}

TEST(BenchScenes, AllRoundTripByDefault) {
    SKIP_WITHOUT_DATA();
    EXPECT_EQ(round_trip("default", {}), 14);
}

TEST(BenchScenes, SomeRoundTripInTheOtherPipelines) {
    SKIP_WITHOUT_DATA();
    EXPECT_EQ(round_trip("small", {"mannequin", "toy_car"}, 12), 2);
    EXPECT_EQ(round_trip("meshlets", {"mannequin", "toy_car"}), 2);
    EXPECT_EQ(round_trip("meshlet-dgf", {"mannequin", "toy_car"}), 2);
}

} // namespace
} // namespace scenepress::test
