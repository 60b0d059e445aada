// The nodes that renumber a document's objects: prune and merge.
#include "scenepress/scene/document.hpp"
#include "support/files.hpp"
#include "support/gltf_file.hpp"
#include "support/run.hpp"
#include "support/validator.hpp"

#include <gmock/gmock.h>

namespace scenepress::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class Objects : public testing::Test {
protected:
    /// Has one thing of each kind in use, after one that is not.
    GltfFile furnished(uint32_t cells) {
        dir.write("a.png", tiny_png());
        GltfFile file;
        file.floats({9}, 1);
        file.place(patch(1));
        file.place(patch(cells), R"("name": "Used", "extensions": {"KHR_lights_punctual": {"light": 1}})");
        file.set("/scenes/0/nodes", "[1]");
        file.set("/meshes/1/primitives/0/material", "1");
        file.set("/materials", R"([{}, {"name": "Used", "emissiveTexture": {"index": 1}}])");
        file.set("/textures", R"([{"source": 0}, {"source": 1}])");
        file.set("/images", R"([{"uri": "a.png"}, {"uri": "a.png", "name": "Used"}])");
        file.set("/extensions/KHR_lights_punctual/lights", R"([{"type": "directional"}, {"type": "point"}])");
        file.set("/extensionsUsed", R"(["KHR_animation_pointer", "KHR_lights_punctual"])");
        file.add("/animations", R"({"channels": [{"sampler": 0, "target": {"path": "pointer", "extensions":
            {"KHR_animation_pointer": {"pointer": "/materials/1/emissiveFactor"}}}}]})");
        file.set("/animations/0/samplers/0/input", std::to_string(file.floats({float(cells)}, 1)));
        file.set("/animations/0/samplers/0/output", std::to_string(file.floats({1, 0, 1}, 3)));
        return file;
    }

    Outcome run(const std::string& nodes) {
        dir.write("p.yaml", "nodes: [{use: import, with: {path: a.gltf}}, " + nodes + ", {use: export}]");
        Outcome outcome = run_cli({"run", "p.yaml", "-o", "out.glb"}, dir.path());
        if (outcome.status == 0) {
            EXPECT_EQ(validator_errors({dir / "out.glb"}), "");
            scene = load_scene(dir / "out.glb");
        }
        return outcome;
    }

    const boost::json::value& json(std::string_view pointer) const {
        return scene.document->value().at_pointer(pointer);
    }

    static constexpr const char* merge =
        "{use: import, id: b, with: {path: b.gltf}}, {use: merge, from: [import, b]}";
    TempDir dir;
    Scene scene;
};

TEST_F(Objects, PruneRemovesWhatNothingLeadsTo) {
    furnished(2).write(dir / "a.gltf");
    ASSERT_EQ(run("{use: prune}").status, 0);
    EXPECT_EQ(json("/nodes"),
              parse(R"([{"mesh": 0, "name": "Used", "extensions": {"KHR_lights_punctual": {"light": 0}}}])"));
    EXPECT_EQ(json("/materials"), parse(R"([{"name": "Used", "emissiveTexture": {"index": 0}}])"));
    EXPECT_EQ(json("/images/0/name"), "Used");
    EXPECT_EQ(json("/extensions/KHR_lights_punctual/lights"), parse(R"([{"type": "point"}])"));
    EXPECT_EQ(json("/animations/0/channels/0/target/extensions/KHR_animation_pointer/pointer"),
              "/materials/0/emissiveFactor");
    EXPECT_THAT(floats_of(scene, json("/animations/0/samplers/0/input")), ElementsAre(2));
    EXPECT_EQ(triangle_count(scene), 8U);
    EXPECT_EQ(scene.views.size(), 3U);
}

TEST_F(Objects, PruneRemovesNamedAttributesAndNothingElse) {
    furnished(2).write(dir / "a.gltf");
    ASSERT_EQ(run("{use: prune, with: {attributes: [NORM*, COLOR_0]}}").status, 0);
    ASSERT_EQ(scene.primitives.size(), 2U);
    EXPECT_EQ(scene.primitives[1]->find("NORMAL"), nullptr);
    EXPECT_NE(scene.primitives[1]->find("TEXCOORD_0"), nullptr);
    EXPECT_THAT(run("{use: prune, with: {attributes: [POSITION]}}").err, HasSubstr("cannot name POSITION"));
}

TEST_F(Objects, PruneRefusesToLeaveInvalidGltf) {
    GltfFile file = furnished(2);
    file.write(dir / "a.gltf");
    EXPECT_THAT(run("{use: prune, with: {attributes: [TEX*]}}").err,
                HasSubstr("mesh 1, primitive 0: TEXCOORD_0 is needed by a texture"));

    for (const std::string name : {"TEXCOORD_1", "JOINTS_0", "WEIGHTS_0"}) {
        const size_t accessor = name == "JOINTS_0"
                                    ? file.accessor(file.view(std::vector<uint8_t>(16)), SP_UINT8, 4, "VEC4")
                                : name == "WEIGHTS_0" ? file.floats(std::vector<float>(16, 0.25F), 4)
                                                      : file.floats(std::vector<float>(8), 2);
        file.set("/meshes/0/primitives/0/attributes/" + name, std::to_string(accessor));
    }
    file.write(dir / "a.gltf");
    EXPECT_THAT(run("{use: prune, with: {attributes: [TEXCOORD_0]}}").err, HasSubstr("needed by TEXCOORD_1"));
    EXPECT_THAT(run("{use: prune, with: {attributes: [JOINTS_0]}}").err, HasSubstr("needed by WEIGHTS_0"));
    EXPECT_EQ(run("{use: prune, with: {attributes: [JOINTS_0, WEIGHTS_0, TEXCOORD_1]}}").status, 0);

    file.add("/skins", R"({"joints": [1]})");
    file.set("/nodes/0/skin", "0");
    file.write(dir / "a.gltf");
    EXPECT_THAT(run("{use: prune, with: {attributes: [JOINTS_0, WEIGHTS_0]}}").err,
                HasSubstr("needed by its skin"));
}

TEST_F(Objects, MergeRenumbersLaterInputs) {
    furnished(2).write(dir / "a.gltf");
    furnished(3).write(dir / "b.gltf");
    const Outcome outcome = run(merge);
    ASSERT_EQ(outcome.status, 0) << outcome.err;
    EXPECT_EQ(json("/scenes"), parse(R"([{"nodes": [1, 3]}])"));
    EXPECT_EQ(json("/nodes/3"),
              parse(R"({"mesh": 3, "name": "Used", "extensions": {"KHR_lights_punctual": {"light": 3}}})"));
    EXPECT_EQ(json("/materials/3/emissiveTexture/index"), 3);
    EXPECT_EQ(json("/animations/1/channels/0/target/extensions/KHR_animation_pointer/pointer"),
              "/materials/3/emissiveFactor");
    EXPECT_THAT(floats_of(scene, json("/animations/1/samplers/0/input")), ElementsAre(3));
    EXPECT_EQ(scene.primitives.at(3)->triangle_count(), 18U);
}

TEST_F(Objects, NeitherRenumbersBehindAnUnknownExtension) {
    GltfFile file = furnished(2);
    file.add("/extensionsUsed", R"("ACME_lod")");
    file.write(dir / "a.gltf");
    file.write(dir / "b.gltf");
    const Outcome pruned = run("{use: prune}");
    EXPECT_THAT(pruned.out + pruned.err, HasSubstr("ACME_lod"));
    EXPECT_EQ(scene.primitives.size(), 2U);
    EXPECT_THAT(run(merge).err, HasSubstr("only the first input may use the unknown extension ACME_lod"));
}

} // namespace
} // namespace scenepress::test
