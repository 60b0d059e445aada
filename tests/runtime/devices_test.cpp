// What keeps the renderer's shaders right on devices other than this one.
#include "gpu_test.hpp"
#include "props.hpp"
#include "scenepress/runtime/shader_files.hpp"

namespace scenepress::test {
namespace {

using namespace runtime;

class Devices : public GpuTest {
protected:
    Scene one_ball() {
        GltfFile file;
        place(file, ball(36), "{}");
        return read(file);
    }
};

/// Whether a module has the decoration Invariant, on a variable or on a member.
bool has_invariant(std::span<const uint32_t> words) {
    constexpr uint32_t decorate = 3 << 16 | 71;
    constexpr uint32_t decorate_member = 4 << 16 | 72;
    constexpr uint32_t invariant = 18;
    for (size_t i = 5; i < words.size(); i += words[i] >> 16) {
        if ((words[i] == decorate || words[i] == decorate_member) &&
            words[i + (words[i] >> 16) - 1] == invariant) {
            return true;
        }
    }
    return false;
}

TEST_F(Devices, EveryStageThatPlacesVerticesHasInvariantPositions) {
    const RenderOptions options;
    const GpuScene plain = upload(one_ball());
    const GpuScene small = upload(compressed(one_ball()));
    const Variant clustered = choose_variant(small.geometry().primitives[0], {}, options, false, 1);
    Variant swarm = clustered;
    swarm.slot = swarm.max_vertices = swarm.max_triangles = 8;
    std::set<std::string> seen;
    for (const Variant& variant : {choose_variant(plain.geometry().primitives[0], {}, options, false, 1),
                                   clustered, identifier_of(clustered), swarm}) {
        ShaderSource source = variant_shaders(variant, options).front();
        add_renderer_files(source);
        EXPECT_TRUE(has_invariant(shaders->spirv(source))) << source.main;
        seen.insert(source.main);
    }
    EXPECT_EQ(seen.size(), 4);
}

TEST_F(Devices, MisalignedInstancesAreRefused) {
    const GpuScene scene = upload(one_ball());
    const Renderer renderer(scene, *shaders, size, {.instances = {{0, 0, 1}}});
    const GpuBuffer records = create_buffer(scene.gpu(), 2 * sizeof(SpInstance));
    EXPECT_ERROR(Canvas(scene.gpu(), size).draw(renderer, {.instances = records.address + 8}),
                 "multiple of 16");
}

} // namespace
} // namespace scenepress::test
