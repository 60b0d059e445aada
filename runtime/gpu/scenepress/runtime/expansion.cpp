#include "scenepress/runtime/expansion.hpp"

#include "scenepress/runtime/pipeline.hpp"
#include "scenepress/scene/decode.hpp"

namespace scenepress::runtime {
namespace {

std::vector<ExpandedAttribute> attributes_of(const Form& form) {
    std::vector<ExpandedAttribute> attributes;
    if (form.cluster_positions) {
        attributes.push_back({"POSITION", 3});
    }
    for (const AttributeForm& attribute : form.attributes) {
        attributes.push_back({attribute.name, attribute.components});
    }
    return attributes;
}

void append_starts(const Primitive& primitive, std::vector<glm::uvec2>& starts) {
    const Buffer headers = read_cluster_headers(primitive);
    glm::uvec2 start(0);
    for (const sp_cluster_header& header : headers.as<sp_cluster_header>()) {
        starts.push_back(start);
        start += glm::uvec2(header.vertex_count, header.triangle_count);
    }
}

uint64_t workgroup_count(const GpuPrimitive& primitive) {
    const uint64_t topology =
        primitive.form.clusters ? primitive.clusters.clusters : divide_up(primitive.index_count, SP_LANES);
    const uint64_t vertices =
        primitive.form.cluster_positions ? 0 : divide_up(primitive.vertex_count, SP_LANES);
    return divide_up(std::max(topology, vertices), SP_EXPAND_CLUSTERS);
}

} // namespace

Expansion::Expansion(Uploader& uploader, ShaderCache& shaders, const Geometry& geometry,
                     std::span<const std::shared_ptr<const Primitive>> primitives,
                     const ExpansionOptions& options)
    : gpu_(uploader.gpu()), mesh_stage_(options.mesh_stage),
      layout_(create_layout(gpu_.device, sizeof(SpBatch))) {
    allocate_outputs(geometry, options.more_usage);
    create_pipelines(shaders, geometry, options);
    plan_jobs(uploader, geometry, primitives);
}

void Expansion::allocate_outputs(const Geometry& geometry, VkBufferUsageFlags more_usage) {
    for (const GpuPrimitive& primitive : geometry.primitives) {
        primitives_.push_back({.attributes = attributes_of(primitive.form)});
        outputs_.reserve(uint64_t{primitive.index_count} * sizeof(uint32_t));
        for (const ExpandedAttribute& attribute : primitives_.back().attributes) {
            outputs_.reserve(uint64_t{primitive.vertex_count} * attribute.components * sizeof(float));
        }
    }
    outputs_.allocate(gpu_, more_usage);
    size_t next = 0;
    for (ExpandedPrimitive& primitive : primitives_) {
        primitive.indices = outputs_.range(next++);
        for (ExpandedAttribute& attribute : primitive.attributes) {
            attribute.values = outputs_.range(next++);
        }
    }
}

void Expansion::create_pipelines(ShaderCache& shaders, const Geometry& geometry,
                                 const ExpansionOptions& options) {
    for (const GpuPrimitive& primitive : geometry.primitives) {
        pipelines_.try_emplace(primitive.form);
    }
    const auto store = [](const AttributeForm& attribute) {
        return "store(stream, element, value, " + std::to_string(attribute.components) + "u);";
    };
    fill_in_parallel(pipelines_, [&](const Form& form) {
        ShaderSource source =
            decoding_shader(mesh_stage_ ? VK_SHADER_STAGE_MESH_BIT_EXT : VK_SHADER_STAGE_COMPUTE_BIT,
                            "expand.glsl", form, store);
        source.macros["SP_MESH_STAGE"] = mesh_stage_;
        source.macros["SP_SINGLE_LANE"] = options.single_lane;
        return mesh_stage_ ? create_graphics_pipeline(gpu_, shaders, layout_, {.stages = {source}})
                           : create_compute_pipeline(gpu_, shaders, layout_, source);
    });
}

void Expansion::plan_jobs(Uploader& uploader, const Geometry& geometry,
                          std::span<const std::shared_ptr<const Primitive>> primitives) {
    std::vector<SpJob> jobs;
    std::vector<VkDeviceAddress> targets;
    std::vector<glm::uvec2> starts;
    std::map<Form, std::vector<uint32_t>> owners;
    for (uint32_t i = 0; i < primitives.size(); ++i) {
        const GpuPrimitive& source = geometry.primitives[i];
        std::vector<uint32_t>& workgroups = owners[source.form];
        jobs.push_back({source.streams, primitives_[i].indices.address, targets.size() * sizeof(targets[0]),
                        starts.size() * sizeof(starts[0]), source.vertex_count, source.index_count,
                        static_cast<uint32_t>(workgroups.size())});
        workgroups.resize(workgroups.size() + workgroup_count(source), i);
        // Positions from clusters take the place just before the first attribute.
        targets.resize(targets.size() + SP_FIRST_ATTRIBUTE - (source.form.cluster_positions ? 1 : 0));
        for (const ExpandedAttribute& attribute : primitives_[i].attributes) {
            targets.push_back(attribute.values.address);
        }
        if (source.form.clusters) {
            append_starts(*primitives[i], starts);
        }
    }
    const auto upload = [&](const auto& table) {
        return tables_.emplace_back(uploader.upload(table)).address;
    };
    const VkDeviceAddress first_target = upload(targets);
    const VkDeviceAddress first_start = upload(starts);
    for (SpJob& job : jobs) {
        job.attributes += first_target;
        job.starts += first_start;
    }
    const VkDeviceAddress first_job = upload(jobs);
    for (const auto& [form, workgroups] : owners) {
        batches_.push_back(
            {pipelines_.at(form), {first_job, upload(workgroups), static_cast<uint32_t>(workgroups.size())}});
    }
}

void Expansion::record(VkCommandBuffer commands) const {
    const auto draw = reinterpret_cast<PFN_vkCmdDrawMeshTasksEXT>(
        vkGetDeviceProcAddr(gpu_.device, "vkCmdDrawMeshTasksEXT"));
    if (mesh_stage_) {
        begin_rendering(commands, {1, 1}, {});
    }
    for (const auto& [pipeline, batch] : batches_) {
        vkCmdBindPipeline(commands,
                          mesh_stage_ ? VK_PIPELINE_BIND_POINT_GRAPHICS : VK_PIPELINE_BIND_POINT_COMPUTE,
                          pipeline);
        push(commands, layout_, batch);
        const auto [columns, rows] = workgroup_grid(batch.workgroups);
        (mesh_stage_ ? draw : vkCmdDispatch)(commands, columns, rows, 1);
    }
    if (mesh_stage_) {
        vkCmdEndRendering(commands);
    }
}

Geometry Expansion::as_geometry(Uploader& uploader, const Geometry& source, const TypeRegistry& types) const {
    Geometry result{.primitives = source.primitives, .streams = outputs_};
    for (size_t i = 0; i < primitives_.size(); ++i) {
        GpuPrimitive& primitive = result.primitives[i];
        primitive.form = {};
        primitive.clusters = {};
        primitive.indices = primitives_[i].indices;
        primitive.index_type = VK_INDEX_TYPE_UINT32;
        primitive.records.assign(SP_FIRST_ATTRIBUTE, {});
        primitive.records[SP_TOPOLOGY] = {
            .data = primitive.indices.address, .stride = 4, .widths = {32, 0, 0, 0}};
        for (const auto& [name, components, values] : primitives_[i].attributes) {
            const Morph morph = morph_of(name).value_or(Morph{});
            primitive.form.attributes.push_back(
                {name, &types.attribute(SP_PLAIN), components, components, true});
            primitive.records.push_back(
                {.data = values.address, .target = morph.target, .moves = morph.moves});
        }
    }
    upload_records(uploader, result);
    return result;
}

} // namespace scenepress::runtime
