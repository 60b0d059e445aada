// Builds acceleration structures from an expansion, frees its floats, and shades hits from the compressed
// bytes.
#include <scenepress/gltf/gltf.hpp>
#include <scenepress/host/registry.hpp>
#include <scenepress/runtime/canvas.hpp>
#include <scenepress/runtime/compiler.hpp>
#include <scenepress/runtime/device.hpp>
#include <scenepress/runtime/expansion.hpp>
#include <scenepress/runtime/pipeline.hpp>
#include <scenepress/scene/document.hpp>
#include <scenepress/scene/error.hpp>
#include <scenepress/scene/levels.hpp>
#include <scenepress/sdk/lookup.hpp>
#include <scenepress/shaders/portable.hpp>

#include <cstring>
#include <fstream>
#include <iostream>

using namespace scenepress;
using namespace scenepress::runtime;

#define DEVICE_FUNCTION(gpu, name) reinterpret_cast<PFN_##name>(vkGetDeviceProcAddr((gpu).device, #name))

namespace {

constexpr VkExtent2D size{320, 240};
constexpr VkBufferUsageFlags build_input =
    VK_BUFFER_USAGE_ACCELERATION_STRUCTURE_BUILD_INPUT_READ_ONLY_BIT_KHR;

struct Structure {
    GpuBuffer memory;
    Owned<VkAccelerationStructureKHR> handle;
    VkDeviceAddress address = 0;
};

/// The push constants of trace.comp.
struct Job {
    glm::mat4 from_clip;
    VkDeviceAddress scene;
    VkDeviceAddress primitives;
    VkDeviceAddress pixels;
    VkExtent2D extent;
    float reach;
    uint32_t shows_normals;
};

/// Of so many triangles or instances. It waits, where an engine would build many at once.
Structure build(const Gpu& gpu, VkGeometryTypeKHR type, const VkAccelerationStructureGeometryDataKHR& data,
                uint32_t count) {
    const VkAccelerationStructureGeometryKHR geometry{
        .sType = VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_GEOMETRY_KHR,
        .geometryType = type,
        .geometry = data};
    VkAccelerationStructureBuildGeometryInfoKHR info{
        .sType = VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_BUILD_GEOMETRY_INFO_KHR,
        .type = type == VK_GEOMETRY_TYPE_INSTANCES_KHR ? VK_ACCELERATION_STRUCTURE_TYPE_TOP_LEVEL_KHR
                                                       : VK_ACCELERATION_STRUCTURE_TYPE_BOTTOM_LEVEL_KHR,
        .flags = VK_BUILD_ACCELERATION_STRUCTURE_PREFER_FAST_TRACE_BIT_KHR,
        .geometryCount = 1,
        .pGeometries = &geometry};
    VkAccelerationStructureBuildSizesInfoKHR sizes{
        .sType = VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_BUILD_SIZES_INFO_KHR};
    DEVICE_FUNCTION(gpu, vkGetAccelerationStructureBuildSizesKHR)(
        gpu.device, VK_ACCELERATION_STRUCTURE_BUILD_TYPE_DEVICE_KHR, &info, &count, &sizes);

    Structure result{create_buffer(gpu, sizes.accelerationStructureSize, Memory::device,
                                   VK_BUFFER_USAGE_ACCELERATION_STRUCTURE_STORAGE_BIT_KHR)};
    const VkAccelerationStructureCreateInfoKHR place{
        .sType = VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_CREATE_INFO_KHR,
        .buffer = result.memory.handle,
        .size = sizes.accelerationStructureSize,
        .type = info.type};
    result.handle = create(gpu.device, place, DEVICE_FUNCTION(gpu, vkCreateAccelerationStructureKHR),
                           DEVICE_FUNCTION(gpu, vkDestroyAccelerationStructureKHR));
    const VkAccelerationStructureDeviceAddressInfoKHR query{
        .sType = VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_DEVICE_ADDRESS_INFO_KHR,
        .accelerationStructure = result.handle};
    result.address = DEVICE_FUNCTION(gpu, vkGetAccelerationStructureDeviceAddressKHR)(gpu.device, &query);

    constexpr VkDeviceSize alignment = 256; // the most that a device may ask
    const GpuBuffer scratch = create_buffer(gpu, sizes.buildScratchSize + alignment);
    info.scratchData.deviceAddress = divide_up(scratch.address, alignment) * alignment;
    info.dstAccelerationStructure = result.handle;
    const VkAccelerationStructureBuildRangeInfoKHR range{.primitiveCount = count};
    const auto* ranges = &range;
    run_now(gpu, [&](VkCommandBuffer commands) {
        DEVICE_FUNCTION(gpu, vkCmdBuildAccelerationStructuresKHR)(commands, 1, &info, &ranges);
    });
    return result;
}

/// A primitive as rays see it.
struct Shape {
    Structure structure;
    GpuBuffer compressed;
    Box box;
    uint64_t float_bytes = 0;
};

/// Its floats live only as long as this call. An expansion numbers triangles as `sp_find_triangle` does.
Shape load_shape(Uploader& uploader, ShaderCache& shaders,
                 const std::shared_ptr<const Primitive>& primitive) {
    const Geometry geometry = upload_geometry(uploader, {&primitive, 1});
    const Expansion expansion(uploader, shaders, geometry, {&primitive, 1}, {.more_usage = build_input});
    barrier(uploader.commands(), work::transfer, work::compute);
    expansion.record(uploader.commands());
    const GpuBuffer compressed = uploader.upload(gpu_data_of(*primitive));
    uploader.finish();

    const GpuPrimitive& counts = geometry.primitives[0];
    const ExpandedPrimitive& floats = expansion.primitives()[0];
    const VkAccelerationStructureGeometryTrianglesDataKHR triangles{
        .sType = VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_GEOMETRY_TRIANGLES_DATA_KHR,
        .vertexFormat = VK_FORMAT_R32G32B32_SFLOAT,
        .vertexData =
            {std::ranges::find(floats.attributes, "POSITION", &ExpandedAttribute::name)->values.address},
        .vertexStride = sizeof(glm::vec3),
        .maxVertex = counts.vertex_count - 1,
        .indexType = VK_INDEX_TYPE_UINT32,
        .indexData = {floats.indices.address}};
    return {build(uploader.gpu(), VK_GEOMETRY_TYPE_TRIANGLES_KHR, {.triangles = triangles},
                  counts.triangle_count()),
            compressed, counts.box, expansion.memory().bytes()};
}

struct World {
    std::vector<Shape> shapes;
    /// Of each shape's compressed bytes.
    GpuBuffer addresses;
    Structure top;
    Box box;
};

World load_world(const Gpu& gpu, const TypeRegistry& types, const Scene& scene) {
    using namespace sp::lookup;
    ShaderCache shaders(default_shader_folder(), compile_glsl);
    Uploader uploader(gpu);
    const Document& document = *scene.document;
    const Rig rig(scene, types);
    World world;
    std::vector<VkDeviceAddress> addresses;
    std::vector<VkAccelerationStructureInstanceKHR> instances;
    for (size_t i = 0; i < scene.primitives.size(); ++i) {
        const Primitive& primitive = *scene.primitives[i];
        if (primitive.triangle_count() == 0 || !(primitive.find("POSITION") || primitive.find(SP_CLUSTERS))) {
            continue;
        }
        if (!hierarchy_of(primitive).empty()) {
            throw Error("this example traces no levels of detail; take a file from the `compact` pipeline");
        }
        const Shape& shape = world.shapes.emplace_back(load_shape(uploader, shaders, scene.primitives[i]));
        const auto& material =
            item(document.list("materials"), index(member(document.primitive(i), "material")));
        VkAccelerationStructureInstanceKHR instance{
            .instanceCustomIndex = static_cast<uint32_t>(addresses.size()),
            .mask = 0xff,
            .accelerationStructureReference = shape.structure.address};
        if (member(material, "doubleSided") == true) {
            instance.flags = VK_GEOMETRY_INSTANCE_TRIANGLE_FACING_CULL_DISABLE_BIT_KHR;
        }
        addresses.push_back(shape.compressed.address);
        const MeshInstances& mesh = rig.meshes()[document.mesh_of(i)];
        for (const SpInstance& placed : std::span(rig.rest().instances).subspan(mesh.first, mesh.count)) {
            std::memcpy(&instance.transform, &placed.rows, sizeof(instance.transform));
            instances.push_back(instance);
            world.box.add(shape.box, transform_of(placed));
        }
    }
    const GpuBuffer list = create_buffer(gpu, std::span(instances).size_bytes(), Memory::device, build_input);
    uploader.write(list.handle, 0, std::as_bytes(std::span(instances)));
    world.addresses = uploader.upload(addresses);
    uploader.finish();
    const VkAccelerationStructureGeometryInstancesDataKHR data{
        .sType = VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_GEOMETRY_INSTANCES_DATA_KHR,
        .data = {list.address}};
    world.top = build(gpu, VK_GEOMETRY_TYPE_INSTANCES_KHR, {.instances = data},
                      static_cast<uint32_t>(instances.size()));
    return world;
}

Owned<VkPipeline> load_pipeline(VkDevice device, VkPipelineLayout layout, const char* path) {
    std::vector<uint32_t> words(std::filesystem::file_size(path) / sizeof(uint32_t));
    std::ifstream(path, std::ios::binary)
        .read(reinterpret_cast<char*>(words.data()),
              static_cast<std::streamsize>(words.size() * sizeof(uint32_t)));
    if (words.empty() || words[0] != 0x07230203) {
        throw Error(std::string(path) + ": not SPIR-V");
    }
    const VkShaderModuleCreateInfo code{.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                        .codeSize = words.size() * sizeof(uint32_t),
                                        .pCode = words.data()};
    const Owned<VkShaderModule> shader = create(device, code, vkCreateShaderModule, vkDestroyShaderModule);
    const VkComputePipelineCreateInfo info{
        .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
        .stage = {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                  .stage = VK_SHADER_STAGE_COMPUTE_BIT,
                  .module = shader,
                  .pName = "main"},
        .layout = layout};
    VkPipeline pipeline{};
    check(vkCreateComputePipelines(device, nullptr, 1, &info, nullptr, &pipeline),
          "create the ray tracer's pipeline");
    return {pipeline, [device](VkPipeline old) { vkDestroyPipeline(device, old, nullptr); }};
}

Image trace(const Gpu& gpu, const World& world, const char* shader, bool shows_normals) {
    const Owned<VkPipelineLayout> layout = create_layout(gpu.device, sizeof(Job));
    const Owned<VkPipeline> pipeline = load_pipeline(gpu.device, layout, shader);
    Image picture(size.width, size.height);
    const GpuBuffer pixels = create_buffer(gpu, picture.pixels.size(), Memory::download);
    const View view = frame(world.box, 4.0 / 3).view(4.0 / 3);
    run_now(gpu, [&](VkCommandBuffer commands) {
        vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline);
        push(commands, layout,
             Job{glm::inverse(view.projection * view.world_to_view), world.top.address,
                 world.addresses.address, pixels.address, size,
                 static_cast<float>(2 * glm::length(world.box.extent())), shows_normals});
        vkCmdDispatch(commands, size.width / 8, size.height / 8, 1);
    });
    std::memcpy(picture.pixels.data(), pixels.mapped, picture.pixels.size());
    return picture;
}

} // namespace

int main(int argc, char** argv) try {
    const bool shows_normals = argc == 5 && std::string_view(argv[4]) == "--normals";
    if (argc != 4 && !shows_normals) {
        std::cerr << "usage: ray-tracer SCENE TRACE.spv OUT.png [--normals]\n";
        return 2;
    }
    VkPhysicalDeviceRayQueryFeaturesKHR queries{
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_RAY_QUERY_FEATURES_KHR, .rayQuery = VK_TRUE};
    VkPhysicalDeviceAccelerationStructureFeaturesKHR structures{
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_ACCELERATION_STRUCTURE_FEATURES_KHR,
        .pNext = &queries,
        .accelerationStructure = VK_TRUE};
    const Device device(
        {.more_extensions = {VK_KHR_ACCELERATION_STRUCTURE_EXTENSION_NAME,
                             VK_KHR_DEFERRED_HOST_OPERATIONS_EXTENSION_NAME, VK_KHR_RAY_QUERY_EXTENSION_NAME},
         .more_features = &structures});
    const Registry registry;
    InputFiles files(argv[1]);
    const World world = load_world(device.gpu(), registry.types(), read_gltf(files, registry.types()));
    save_png(trace(device.gpu(), world, argv[2], shows_normals), argv[3]);

    uint64_t kept = 0;
    uint64_t freed = 0;
    for (const Shape& shape : world.shapes) {
        kept += shape.compressed.size;
        freed += shape.float_bytes;
    }
    std::cout << "Shaded from " << kept << " bytes, after freeing " << freed << " of floats and indices\n";
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
