#pragma once

#include "scenepress/io/input_files.hpp"
#include "scenepress/runtime/canvas.hpp"
#include "scenepress/runtime/compiler.hpp"
#include "scenepress/runtime/device.hpp"
#include "support/files.hpp"
#include "support/gltf_file.hpp"
#include "support/run.hpp"

#include <gmock/gmock.h>

#include <cstring>
#include <set>

namespace scenepress::test {

#define EXPECT_ERROR(statement, part)                                                                        \
    EXPECT_THAT([&] { statement; }, testing::ThrowsMessage<Error>(testing::HasSubstr(part)))

// PSNR, in dB.
inline constexpr double same = 45;
inline constexpr double different = 35;

inline constexpr const char* attribute_nodes =
    "{use: weld}, {use: octahedral}, {use: diamond}, {use: half-uv}";

inline Scene through(const std::string& nodes, const Scene& scene) {
    return run_yaml("nodes: [" + nodes + "]", scene).scene;
}

/// As the default pipeline would.
inline Scene compressed(const Scene& scene) {
    return through(attribute_nodes + std::string(", {use: dgf}, {use: attribute-pack}"), scene);
}

/// A test on the best device, which fails on any message from the validation layer.
class GpuTest : public testing::Test {
protected:
    static constexpr VkExtent2D size{160, 120};

    static void SetUpTestSuite() {
        device.emplace(runtime::DeviceOptions{.validate = true});
        shaders.emplace(std::filesystem::path(), runtime::compile_glsl);
    }
    static void TearDownTestSuite() { device.reset(); }
    void TearDown() override { EXPECT_THAT(device->take_messages(), testing::IsEmpty()); }

    Scene read(GltfFile& file) { return load_scene(file.write(dir / (std::to_string(files_++) + ".gltf"))); }

    static runtime::GpuScene upload(const Scene& scene, const runtime::Gpu& gpu = device->gpu()) {
        return {gpu, *shaders, built_registry().types(), scene};
    }

    static runtime::View view_of(const runtime::Box& box, const runtime::Angles& from = {}) {
        return runtime::frame(box, double{size.width} / size.height, from)
            .view(double{size.width} / size.height);
    }

    static Image picture(const runtime::GpuScene& scene, const runtime::View& view,
                         const runtime::RenderOptions& options = {}) {
        const runtime::Canvas canvas(scene.gpu(), size);
        canvas.draw(runtime::Renderer(scene, *shaders, size, options), {.view = view});
        return canvas.read();
    }

    static size_t count_colors(const Image& image) {
        std::vector<uint32_t> colors(image.pixels.size() / 4);
        std::memcpy(colors.data(), image.pixels.data(), image.pixels.size());
        return std::set(colors.begin(), colors.end()).size();
    }

    /// The PSNR of the second scene, framed like the first, which must show more than a background.
    static double likeness(const runtime::GpuScene& first, const runtime::GpuScene& second,
                           const runtime::RenderOptions& options = {}) {
        const runtime::View view = view_of(first.box());
        const Image expected = picture(first, view, options);
        EXPECT_GT(count_colors(expected), 1);
        return runtime::psnr(expected, picture(second, view, options));
    }

    static inline std::optional<runtime::Device> device;
    static inline std::optional<runtime::ShaderCache> shaders;
    TempDir dir;

private:
    int files_ = 0;
};

} // namespace scenepress::test
