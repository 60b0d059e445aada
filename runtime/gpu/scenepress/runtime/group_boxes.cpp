#include "scenepress/runtime/group_boxes.hpp"

#include "scenepress/runtime/pipeline.hpp"

namespace scenepress::runtime {

uint32_t group_count(const GpuPrimitive& primitive) {
    return primitive.form.clusters ? static_cast<uint32_t>(divide_up(primitive.clusters.clusters, SP_LANES))
                                   : 1;
}

GroupBoxes::GroupBoxes(Uploader& uploader, ShaderCache& shaders, const Geometry& geometry) {
    Pipelines pipelines;
    *this = GroupBoxes(uploader, shaders, geometry, pipelines);
    uploader.finish();
}

GroupBoxes::GroupBoxes(Uploader& uploader, ShaderCache& shaders, const Geometry& geometry,
                       Pipelines& pipelines) {
    std::vector<SpBox> boxes;
    std::map<const sp_cluster_type*, Owned<VkPipeline>> missing;
    for (const GpuPrimitive& primitive : geometry.primitives) {
        first_boxes_.push_back(boxes.size());
        boxes.resize(boxes.size() + group_count(primitive),
                     {.center = primitive.box.center(), .extent = primitive.box.extent()});
        if (primitive.form.clusters && !pipelines.by_type.contains(primitive.form.clusters)) {
            missing.try_emplace(primitive.form.clusters);
        }
    }
    boxes_ = uploader.upload(boxes);

    Owned<VkPipelineLayout>& layout = pipelines.layout;
    layout = layout.get() ? layout : create_layout(uploader.gpu().device, sizeof(SpJob));
    fill_in_parallel(missing, [&](const sp_cluster_type* type) {
        return create_compute_pipeline(
            uploader.gpu(), shaders, layout,
            decoding_shader(VK_SHADER_STAGE_COMPUTE_BIT, "boxes.comp", {.clusters = type}));
    });
    pipelines.by_type.merge(missing);
    uploader.keep(pipelines);
    VkCommandBuffer commands = uploader.commands();
    barrier(commands, work::transfer, work::compute);
    for (const auto& [type, pipeline] : pipelines.by_type) {
        vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline);
        for (size_t i = 0; i < geometry.primitives.size(); ++i) {
            if (const GpuPrimitive& primitive = geometry.primitives[i]; primitive.form.clusters == type) {
                push(commands, layout, SpJob{.streams = primitive.streams, .target = address(i)});
                const auto [columns, rows] = workgroup_grid(divide_up(group_count(primitive), SP_LANES));
                vkCmdDispatch(commands, columns, rows, 1);
            }
        }
    }
}

} // namespace scenepress::runtime
