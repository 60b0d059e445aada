// The objects that a Renderer makes before its first frame.
#include "scenepress/runtime/limits.hpp"
#include "scenepress/runtime/pipeline.hpp"
#include "scenepress/runtime/renderer.hpp"
#include "scenepress/runtime/shader_files.hpp"
#include "scenepress/scene/error.hpp"

namespace scenepress::runtime {
namespace {

constexpr VkFormat depth_format = VK_FORMAT_D32_SFLOAT;
constexpr VkFormat id_format = VK_FORMAT_R32G32_UINT;
constexpr VkFormat color_sum_format = VK_FORMAT_R16G16B16A16_SFLOAT;
constexpr VkFormat absorbance_format = VK_FORMAT_R16_SFLOAT;

/// Binding 1 is the culler's depth image.
enum Binding : uint32_t {
    frame_binding,
    color_sum_binding = 2,
    absorbance_binding,
    id_binding,
    textures_binding
};

DescriptorSet create_set(const GpuScene& scene) {
    constexpr uint32_t own_images = textures_binding - color_sum_binding;
    const auto textures = static_cast<uint32_t>(scene.materials().textures.size());
    const VkPhysicalDeviceLimits limits = device_properties(scene.gpu().physical_device).limits;
    if (textures + own_images >
        std::min(limits.maxPerStageDescriptorSamplers, limits.maxPerStageDescriptorSampledImages)) {
        throw Error("the scene's " + std::to_string(textures) +
                    " textures are more than this device can bind");
    }
    constexpr VkDescriptorType texture_type = VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER;
    return {scene.gpu().device,
            {{frame_binding, VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, 1, VK_SHADER_STAGE_ALL},
             {color_sum_binding, texture_type, 1, VK_SHADER_STAGE_FRAGMENT_BIT},
             {absorbance_binding, texture_type, 1, VK_SHADER_STAGE_FRAGMENT_BIT},
             {id_binding, texture_type, 1, VK_SHADER_STAGE_FRAGMENT_BIT},
             {textures_binding, texture_type, textures, VK_SHADER_STAGE_FRAGMENT_BIT}}};
}

GraphicsState state_for(const Variant& variant, const RenderOptions& options) {
    if (variant.alpha == Alpha::translucent) {
        return {variant_shaders(variant, options),
                variant.topology,
                {color_sum_format, absorbance_format},
                depth_format,
                Blending::sum};
    }
    if (variant.role == Role::identify) {
        return {variant_shaders(variant, options), variant.topology, {id_format}, depth_format};
    }
    if (variant.role == Role::resolve) {
        return {variant_shaders(variant, options), variant.topology, {options.color_formats.at(0)}};
    }
    return {variant_shaders(variant, options), variant.topology, options.color_formats, depth_format};
}

/// With at most 128 vertices, or positions alone, any device has room.
void check_outputs(const Gpu& gpu, const ShaderSource& shader) {
    if (shader.main != "draw.mesh") {
        return;
    }
    const auto& macros = shader.macros;
    const auto view = static_cast<DebugView>(macros.at("SP_VIEW"));
    // The position, and the members of varyings.glsl.
    uint32_t locations = 2 + (view == DebugView::meshlets || view == DebugView::levels ? 1 : 0);
    for (const char* name : {"SP_INSTANCE_ID", "SP_NORMALS", "SP_TANGENTS", "SP_COLORS", "SP_UV_SETS"}) {
        locations += macros.at(name);
    }
    check_mesh_outputs(limits_of(gpu.physical_device, true), macros.at("SP_MAX_VERTICES"), locations,
                       sizeof(SpPayload));
}

} // namespace

Renderer::Renderer(const GpuScene& scene, ShaderCache& shaders, VkExtent2D size, const RenderOptions& options)
    : scene_(scene), gpu_(scene.gpu()), plan_(plan_draws(scene, options)),
      target_count_(options.color_formats.size()), dense_area_(options.visibility.max_area),
      sampler_(create_nearest_sampler(gpu_.device)), set_(create_set(scene)) {
    const std::array sets{set_.layout(), options.application_set};
    layout_ =
        create_layout(gpu_.device, sizeof(SpPass), std::span(sets).first(options.application_set ? 2 : 1));
    create_pipelines(shaders, options);
    set_.write(frame_binding, culler_->frame_buffer());
    set_.write(textures_binding, scene.materials().textures);
    resize(size);
}

void Renderer::create_pipelines(ShaderCache& shaders, const RenderOptions& options) {
    for (const Variant& variant : plan_.variants) {
        pipelines_.try_emplace(variant);
    }
    for (const Resolve& resolve : plan_.resolves) {
        pipelines_.try_emplace(resolve.variant);
    }
    const auto graphics = [&](GraphicsState state) {
        for (ShaderSource& stage : state.stages) {
            check_outputs(gpu_, stage);
            add_renderer_files(stage);
        }
        return create_graphics_pipeline(gpu_, shaders, layout_, state);
    };
    const std::array<std::function<void()>, 3> jobs{
        [&] {
            fill_in_parallel(pipelines_,
                             [&](const Variant& variant) { return graphics(state_for(variant, options)); });
        },
        [&] { culler_.emplace(gpu_, shaders, plan_.tasks); },
        [&] {
            if (has_translucency()) {
                composite_ = graphics({.stages = {{VK_SHADER_STAGE_VERTEX_BIT, "screen.vert"},
                                                  {VK_SHADER_STAGE_FRAGMENT_BIT, "composite.frag"}},
                                       .color_formats = {options.color_formats.at(0)},
                                       .blending = Blending::over});
            }
        }};
    parallel_each(jobs.size(), [&](size_t i) { jobs[i](); });
    for (const Variant& variant : plan_.variants) {
        bucket_pipelines_.push_back(pipelines_.at(variant));
    }
}

void Renderer::resize(VkExtent2D size) {
    depth_ = create_image(gpu_, size, depth_format,
                          VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT | VK_IMAGE_USAGE_SAMPLED_BIT);
    constexpr VkImageUsageFlags usage = VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_SAMPLED_BIT;
    if (!plan_.resolves.empty()) {
        ids_ = create_image(gpu_, size, id_format, usage);
        set_.write(id_binding, sampler_, ids_.view);
    }
    if (has_translucency()) {
        color_sum_ = create_image(gpu_, size, color_sum_format, usage);
        absorbance_ = create_image(gpu_, size, absorbance_format, usage);
        set_.write(color_sum_binding, sampler_, color_sum_.view);
        set_.write(absorbance_binding, sampler_, absorbance_.view);
    }
    size_ = size;
    culler_->resize(size, depth_.view);
}

} // namespace scenepress::runtime
