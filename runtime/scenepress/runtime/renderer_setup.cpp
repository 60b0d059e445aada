// The objects that a Renderer makes before its first frame.
#include "scenepress/runtime/pipeline.hpp"
#include "scenepress/runtime/renderer.hpp"
#include "scenepress/scene/error.hpp"

namespace scenepress::runtime {
namespace {

constexpr VkFormat depth_format = VK_FORMAT_D32_SFLOAT;
constexpr VkFormat id_format = VK_FORMAT_R32G32_UINT;
constexpr VkFormat color_sum_format = VK_FORMAT_R16G16B16A16_SFLOAT;
constexpr VkFormat absorbance_format = VK_FORMAT_R16_SFLOAT;
constexpr VkDescriptorType texture_type = VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER;

enum Binding : uint32_t {
    frame_binding,
    depth_binding,
    color_sum_binding,
    absorbance_binding,
    id_binding,
    textures_binding
};

constexpr uint32_t own_images = textures_binding - depth_binding;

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

} // namespace

Renderer::Renderer(const GpuScene& scene, ShaderCache& shaders, VkExtent2D size, const RenderOptions& options)
    : scene_(scene), gpu_(scene.gpu()), plan_(plan_draws(scene, options)),
      target_count_(options.color_formats.size()),
      draw_mesh_tasks_(reinterpret_cast<PFN_vkCmdDrawMeshTasksIndirectEXT>(
          vkGetDeviceProcAddr(gpu_.device, "vkCmdDrawMeshTasksIndirectEXT"))) {
    create_descriptors(options);
    create_pipelines(shaders, options);
    create_buffers(options);
    resize(size);
}

void Renderer::create_descriptors(const RenderOptions& options) {
    const auto textures = static_cast<uint32_t>(scene_.materials().textures.size());
    const VkPhysicalDeviceLimits limits = device_properties(gpu_.physical_device).limits;
    if (textures + own_images >
        std::min(limits.maxPerStageDescriptorSamplers, limits.maxPerStageDescriptorSampledImages)) {
        throw Error("the scene's " + std::to_string(textures) +
                    " textures are more than this device can bind");
    }
    constants_.snap = std::ldexp(1.0F, -static_cast<int>(limits.subPixelPrecisionBits));
    sampler_ = create(gpu_.device, VkSamplerCreateInfo{.sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO},
                      vkCreateSampler, vkDestroySampler);

    const std::array<VkDescriptorSetLayoutBinding, 6> bindings{
        {{frame_binding, VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, 1, VK_SHADER_STAGE_ALL},
         {depth_binding, texture_type, 1, VK_SHADER_STAGE_COMPUTE_BIT},
         {color_sum_binding, texture_type, 1, VK_SHADER_STAGE_FRAGMENT_BIT},
         {absorbance_binding, texture_type, 1, VK_SHADER_STAGE_FRAGMENT_BIT},
         {id_binding, texture_type, 1, VK_SHADER_STAGE_FRAGMENT_BIT},
         {textures_binding, texture_type, textures, VK_SHADER_STAGE_FRAGMENT_BIT}}};
    const VkDescriptorSetLayoutCreateInfo layout{.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                                                 .bindingCount = bindings.size(),
                                                 .pBindings = bindings.data()};
    set_layout_ = create(gpu_.device, layout, vkCreateDescriptorSetLayout, vkDestroyDescriptorSetLayout);

    const std::array<VkDescriptorPoolSize, 2> sizes{
        {{VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, 1}, {texture_type, textures + own_images}}};
    const VkDescriptorPoolCreateInfo pool{.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                                          .maxSets = 1,
                                          .poolSizeCount = sizes.size(),
                                          .pPoolSizes = sizes.data()};
    pool_ = create(gpu_.device, pool, vkCreateDescriptorPool, vkDestroyDescriptorPool);

    const std::array sets{set_layout_.get(), options.application_set};
    const VkDescriptorSetAllocateInfo allocation{.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
                                                 .descriptorPool = pool_,
                                                 .descriptorSetCount = 1,
                                                 .pSetLayouts = sets.data()};
    check(vkAllocateDescriptorSets(gpu_.device, &allocation, &set_), "allocate descriptors");
    layout_ =
        create_layout(gpu_.device, sizeof(SpPass), std::span(sets).first(options.application_set ? 2 : 1));
}

void Renderer::create_pipelines(ShaderCache& shaders, const RenderOptions& options) {
    for (const Bucket& bucket : plan_.buckets) {
        pipelines_.try_emplace(bucket.variant);
    }
    for (const Resolve& resolve : plan_.resolves) {
        pipelines_.try_emplace(resolve.variant);
    }
    for (const PageRun& run : plan_.page_runs) {
        cullers_.try_emplace(run.clusters);
    }
    const auto compute = [&](const char* name) {
        return create_compute_pipeline(gpu_.device, shaders, layout_, {VK_SHADER_STAGE_COMPUTE_BIT, name});
    };
    const auto graphics = [&](const GraphicsState& state) {
        return create_graphics_pipeline(gpu_.device, shaders, layout_, state);
    };
    const std::array<std::function<void()>, 5> jobs{
        [&] {
            fill_in_parallel(pipelines_,
                             [&](const Variant& variant) { return graphics(state_for(variant, options)); });
        },
        [&] {
            fill_in_parallel(cullers_, [&](const sp_cluster_type* type) {
                return create_compute_pipeline(
                    gpu_.device, shaders, layout_,
                    decoding_shader(VK_SHADER_STAGE_COMPUTE_BIT, "cull.comp", {.clusters = type}));
            });
        },
        [&] { compact_ = compute("compact.comp"); }, [&] { reduce_ = compute("pyramid.comp"); },
        [&] {
            if (has_translucency()) {
                composite_ = graphics({.stages = {{VK_SHADER_STAGE_VERTEX_BIT, "screen.vert"},
                                                  {VK_SHADER_STAGE_FRAGMENT_BIT, "composite.frag"}},
                                       .color_formats = {options.color_formats.at(0)},
                                       .blending = Blending::over});
            }
        }};
    parallel_each(jobs.size(), [&](size_t i) { jobs[i](); });
    for (const Bucket& bucket : plan_.buckets) {
        bucket_pipelines_.push_back(pipelines_.at(bucket.variant));
    }
}

void Renderer::create_buffers(const RenderOptions& options) {
    const VkDeviceSize tasks = VkDeviceSize{plan_.pages} * SP_PAGE;
    const auto make = [&](GpuBuffer& buffer, VkDeviceSize bytes) {
        return (buffer = create_buffer(gpu_, bytes)).address;
    };
    std::vector<std::pair<const GpuBuffer*, std::span<const std::byte>>> contents;
    const auto upload = [&](GpuBuffer& buffer, const auto& records) {
        return make(buffer, contents.emplace_back(&buffer, std::as_bytes(std::span(records))).second.size());
    };
    make(frame_, sizeof(SpFrame));
    constants_.draws = upload(draws_, plan_.draws);
    constants_.task_draws = upload(task_draws_, plan_.task_draws);
    constants_.buckets = upload(buckets_, plan_.bucket_records);
    constants_.commands = upload(commands_, plan_.commands);
    constants_.tasks = make(tasks_, tasks * sizeof(SpTask));
    constants_.visible = make(visible_, tasks * sizeof(uint32_t));
    constants_.chosen = make(chosen_, tasks * sizeof(uint32_t));
    constants_.kept = make(kept_, tasks / 8);
    constants_.page_counts = make(page_counts_, plan_.pages * sizeof(uint32_t));
    constants_.statistics = make(counters_, sizeof(SpStatistics));
    constants_.dense_area = options.visibility.max_area;
    scene_.describe(constants_);
    statistics_ = create_buffer(gpu_, sizeof(SpStatistics), Memory::download);

    run_now(gpu_, [&](VkCommandBuffer commands) {
        for (const auto& [buffer, bytes] : contents) {
            update_buffer(commands, *buffer, 0, bytes);
        }
        vkCmdFillBuffer(commands, visible_.handle, 0, VK_WHOLE_SIZE, 0);
        vkCmdFillBuffer(commands, statistics_.handle, 0, VK_WHOLE_SIZE, 0);
    });
}

void Renderer::resize(VkExtent2D size) {
    depth_ = create_image(gpu_, size, depth_format,
                          VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT | VK_IMAGE_USAGE_SAMPLED_BIT);
    constexpr VkImageUsageFlags usage = VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_SAMPLED_BIT;
    if (!plan_.resolves.empty()) {
        ids_ = create_image(gpu_, size, id_format, usage);
    }
    if (has_translucency()) {
        color_sum_ = create_image(gpu_, size, color_sum_format, usage);
        absorbance_ = create_image(gpu_, size, absorbance_format, usage);
    }
    size_ = size;
    constants_.size = {size.width, size.height};

    uint32_t texels = 0;
    glm::uvec2 level(size.width * 2, size.height * 2);
    for (pyramid_levels_ = 0; pyramid_levels_ == 0 || level != glm::uvec2(1); ++pyramid_levels_) {
        level = (level + 1U) / 2U;
        constants_.levels[pyramid_levels_] = {texels, level, 0};
        texels += level.x * level.y;
    }
    pyramid_ = create_buffer(gpu_, texels * sizeof(float));
    constants_.pyramid = pyramid_.address;
    write_descriptors();
}

void Renderer::write_descriptors() const {
    const VkDescriptorBufferInfo uniforms{frame_.handle, 0, VK_WHOLE_SIZE};
    const VkWriteDescriptorSet first{.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                     .dstSet = set_,
                                     .dstBinding = frame_binding,
                                     .descriptorCount = 1,
                                     .descriptorType = VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER,
                                     .pBufferInfo = &uniforms};
    vkUpdateDescriptorSets(gpu_.device, 1, &first, 0, nullptr);

    const auto write = [&](uint32_t binding, const std::vector<VkDescriptorImageInfo>& images) {
        VkWriteDescriptorSet next = first;
        next.dstBinding = binding;
        next.descriptorCount = static_cast<uint32_t>(images.size());
        next.descriptorType = texture_type;
        next.pImageInfo = images.data();
        vkUpdateDescriptorSets(gpu_.device, 1, &next, 0, nullptr);
    };
    write(textures_binding, scene_.materials().textures);
    for (const auto& [binding, image] : {std::pair{depth_binding, &depth_},
                                         {color_sum_binding, &color_sum_},
                                         {absorbance_binding, &absorbance_},
                                         {id_binding, &ids_}}) {
        if (image->view) {
            write(binding, {{sampler_, image->view, VK_IMAGE_LAYOUT_READ_ONLY_OPTIMAL}});
        }
    }
}

} // namespace scenepress::runtime
