#include "engine.hpp"

#include <scenepress/runtime/pipeline.hpp>

namespace example {
namespace {

using namespace rt;

const std::map<std::string, std::string> shader_files{{"engine.frag",
                                                       std::string{
#include "engine.frag.inc"
                                                       }
                                                           .c_str()},
                                                      {"engine.glsl",
                                                       std::string{
#include "engine.glsl.inc"
                                                       }
                                                           .c_str()},
                                                      {"engine.mesh",
                                                       std::string{
#include "engine.mesh.inc"
                                                       }
                                                           .c_str()},
                                                      {"engine.vert",
                                                       std::string{
#include "engine.vert.inc"
                                                       }
                                                           .c_str()}};

enum Binding : uint32_t { materials_binding, frame_binding };

constexpr VkImageLayout drawing = VK_IMAGE_LAYOUT_ATTACHMENT_OPTIMAL;
constexpr VkImageLayout reading = VK_IMAGE_LAYOUT_READ_ONLY_OPTIMAL;

/// The culler pushes the first.
struct Pushed {
    SpPass pass;
    glm::vec3 to_sun;
};

/// Statements of engine.glsl. Other attributes are not decoded.
std::string use_attribute(const AttributeForm& attribute) {
    return attribute.name == "POSITION" ? "position = value.xyz;"
           : attribute.name == "NORMAL" ? "normal = value.xyz;"
                                        : "";
}

uint32_t whole_rounds(uint32_t count) {
    return static_cast<uint32_t>(divide_up(count, SP_LANES)) * SP_LANES;
}

} // namespace

Engine::Engine(const Gpu& gpu, ShaderCache& shaders, const GpuBuffer& materials, uint64_t pool_bytes)
    : gpu_(gpu), shaders_(shaders), store_(gpu, shaders, pool_bytes), culler_(gpu, shaders),
      set_(gpu.device, {{materials_binding, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1, VK_SHADER_STAGE_ALL},
                        {frame_binding, VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, 1, VK_SHADER_STAGE_ALL}}),
      layout_(create_layout(gpu.device, sizeof(Pushed), std::array{set_.layout()})) {
    set_.write(materials_binding, materials, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER);
    set_.write(frame_binding, culler_.frame_buffer());
}

void Engine::resize(Uploader& uploader, VkExtent2D size) {
    uploader.keep(depth_);
    size_ = size;
    depth_ = create_image(gpu_, size, VK_FORMAT_D32_SFLOAT,
                          VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT | VK_IMAGE_USAGE_SAMPLED_BIT);
    culler_.resize(uploader, size, depth_.view);
}

VkPipeline Engine::pipeline_for(const GpuPrimitive& primitive) {
    const Form& form = primitive.form;
    const uint32_t vertices = whole_rounds(primitive.clusters.max_vertices);
    const uint32_t triangles = whole_rounds(primitive.clusters.max_triangles);
    Owned<VkPipeline>& pipeline = pipelines_[{form, vertices, triangles}];
    if (pipeline.get()) {
        return pipeline;
    }
    std::vector<ShaderSource> stages{{VK_SHADER_STAGE_FRAGMENT_BIT, "engine.frag"}};
    if (form.clusters) {
        stages.push_back(
            decoding_shader(VK_SHADER_STAGE_TASK_BIT_EXT, "draw.task", {.clusters = form.clusters}));
        stages.push_back(decoding_shader(VK_SHADER_STAGE_MESH_BIT_EXT, "engine.mesh", form, use_attribute));
        stages.back().macros.insert({{"MAX_VERTICES", vertices}, {"MAX_TRIANGLES", triangles}});
    } else {
        stages.push_back(decoding_shader(VK_SHADER_STAGE_VERTEX_BIT, "engine.vert", form, use_attribute));
    }
    for (ShaderSource& stage : stages) {
        stage.files.insert(shader_files.begin(), shader_files.end());
        stage.macros["SP_FRAME_BINDING"] = frame_binding;
    }
    // Or make it yourself, from `shaders_.spirv(stage)`.
    return pipeline = create_graphics_pipeline(gpu_, shaders_, layout_,
                                               {.stages = stages,
                                                .color_formats = {color_format},
                                                .depth_format = VK_FORMAT_D32_SFLOAT,
                                                .nearer = VK_COMPARE_OP_LESS});
}

void Engine::set_objects(Uploader& uploader, std::span<const Object> objects) {
    struct Batch {
        VkPipeline pipeline{};
        BucketKind kind;
        std::vector<Draw> draws;
    };
    std::vector<Batch> batches;
    std::vector<SpInstance> instances;
    for (const Object& object : objects) {
        BucketKind kind = object.geometry->kind(object.primitive);
        kind.flags |= (object.double_sided ? SP_DOUBLE_SIDED : 0) |
                      (glm::determinant(object.to_world) < 0 ? SP_MIRRORED : 0);
        VkPipeline pipeline = pipeline_for(object.geometry->geometry.primitives[object.primitive]);
        auto batch = std::ranges::find_if(
            batches, [&](const Batch& other) { return other.pipeline == pipeline && other.kind == kind; });
        batch = batch == batches.end() ? batches.insert(batch, {pipeline, kind, {}}) : batch;
        batch->draws.push_back(
            object.geometry->draw(object.primitive, static_cast<uint32_t>(instances.size()), 1));
        batch->draws.back().record.material = object.material;
        const glm::mat4 rows = glm::transpose(object.to_world);
        instances.push_back({{rows[0], rows[1], rows[2]}, {}});
    }
    TaskPlan plan;
    bucket_pipelines_.clear();
    for (const Batch& batch : batches) {
        plan.add(batch.kind, batch.draws);
        bucket_pipelines_.resize(plan.buckets().size(), batch.pipeline);
    }
    pages_ = plan.pages();
    culler_.set_plan(uploader, plan);
    uploader.keep(instances_);
    instances_ = uploader.upload(instances);
}

void Engine::draw(VkCommandBuffer commands, const View& view, VkImageView target, float pixel_error) {
    SpFrame frame = culler_.constants();
    set_view(frame, view);
    store_.describe(frame);
    frame.instances = instances_.address;
    frame.pixel_error = pixel_error;
    const uint32_t flags = SP_TEST_VIEW | SP_COUNT | (is_mirrored(view) ? SP_MIRRORED_VIEW : 0);
    culler_.begin_frame(commands, frame, flags);

    // What was visible in the last frame.
    culler_.cull(commands, flags | SP_REPLAY, pages_);
    transition(commands, depth_.handle, VK_IMAGE_LAYOUT_UNDEFINED, drawing, depth_.aspect, work::depth,
               work::depth);
    draw_pass(commands, flags | SP_REPLAY, target, true);

    // What else is not hidden by that.
    transition(commands, depth_.handle, drawing, reading, depth_.aspect, work::depth, work::compute);
    culler_.build_pyramid(commands, SP_FORWARD_DEPTH);
    transition(commands, depth_.handle, reading, drawing, depth_.aspect, work::compute, work::depth);
    culler_.cull(commands, flags | SP_TEST_DEPTH, pages_);
    draw_pass(commands, flags | SP_TEST_DEPTH, target, false);

    culler_.end_frame(commands, flags);
    store_.stream(commands);
}

void Engine::draw_pass(VkCommandBuffer commands, uint32_t flags, VkImageView target, bool clear) const {
    const VkClearValue nothing{};
    const VkClearValue far{.depthStencil = {1, 0}};
    const VkRenderingAttachmentInfo depth = attachment(depth_.view, clear ? &far : nullptr);
    barrier(commands, work::color, work::color);
    begin_rendering(commands, size_, std::array{attachment(target, clear ? &nothing : nullptr)}, &depth);
    set_.bind(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, layout_);
    push(commands, layout_, Pushed{{}, glm::normalize(glm::vec3(1, 2, 2))});
    for (uint32_t bucket = 0; bucket < bucket_pipelines_.size(); ++bucket) {
        vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, bucket_pipelines_[bucket]);
        culler_.draw(commands, flags, bucket, layout_);
    }
    vkCmdEndRendering(commands);
}

} // namespace example
