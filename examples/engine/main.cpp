// Loads a scene into the engine while frames are in flight, streams it, and saves the picture.
#include "engine.hpp"

#include <scenepress/gltf/streamed_scene.hpp>
#include <scenepress/host/registry.hpp>
#include <scenepress/runtime/canvas.hpp>
#include <scenepress/runtime/compiler.hpp>
#include <scenepress/runtime/device.hpp>
#include <scenepress/scene/document.hpp>
#include <scenepress/sdk/lookup.hpp>

#include <iostream>

using namespace scenepress;
using namespace scenepress::runtime;

namespace {

constexpr VkExtent2D size{320, 240};
constexpr uint64_t pool_bytes = 64'000'000;
constexpr uint32_t frames_in_flight = 2;
const std::vector<glm::vec4> palette{{0.8, 0.5, 0.3, 1}, {0.3, 0.6, 0.8, 1}, {0.4, 0.7, 0.3, 1}};

/// Stands for an engine's allocator, which would cut its blocks from larger ones.
MemoryBlock allocate(const Gpu& gpu, const MemoryRequest& request) {
    const bool is_mapped = request.memory != Memory::device;
    const VkFlags wanted = is_mapped
                               ? VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT
                               : VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT;
    VkPhysicalDeviceMemoryProperties all{};
    vkGetPhysicalDeviceMemoryProperties(gpu.physical_device, &all);
    const VkMemoryAllocateFlagsInfo flags{.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_FLAGS_INFO,
                                          .flags = VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT};
    for (uint32_t type = 0; type < all.memoryTypeCount; ++type) {
        const VkMemoryAllocateInfo info{VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, &flags, request.needs.size,
                                        type};
        VkDeviceMemory memory{};
        void* mapped = nullptr;
        if ((request.needs.memoryTypeBits >> type & 1) &&
            (all.memoryTypes[type].propertyFlags & wanted) == wanted &&
            vkAllocateMemory(gpu.device, &info, nullptr, &memory) == VK_SUCCESS) {
            check(is_mapped ? vkMapMemory(gpu.device, memory, 0, VK_WHOLE_SIZE, 0, &mapped) : VK_SUCCESS,
                  "map memory");
            return {memory, 0, static_cast<std::byte*>(mapped),
                    [device = gpu.device, memory] { vkFreeMemory(device, memory, nullptr); }};
        }
    }
    return {};
}

/// Stands for its scene loader. Adds what the objects cover to `box`.
std::vector<example::Object> objects_of(const Scene& scene, const TypeRegistry& types,
                                        const StoredGeometry& stored, Box& box) {
    using namespace sp::lookup;
    const Document& document = *scene.document;
    const Rig rig(scene, types);
    std::vector<example::Object> objects;
    for (size_t i = 0; i < scene.primitives.size(); ++i) {
        const GpuPrimitive& primitive = stored.geometry.primitives[i];
        const MeshInstances& mesh = rig.meshes()[document.mesh_of(i)];
        const auto& material =
            item(document.list("materials"), index(member(document.primitive(i), "material")));
        for (uint32_t k = 0; k < mesh.count && primitive.triangle_count() > 0; ++k) {
            objects.push_back({&stored, i, transform_of(rig.rest().instances[mesh.first + k]),
                               static_cast<uint32_t>(i % palette.size()),
                               member(material, "doubleSided") == true});
            box.add(primitive.box, objects.back().to_world);
        }
    }
    return objects;
}

/// The uploader holds the frame's staging buffers and all that was removed in it, until its commands have
/// run.
struct FrameInFlight {
    std::optional<Uploader> uploader;
    std::optional<Commands> commands;
};

Image run(const Gpu& own, const char* file) {
    // All that GPU geometry gets: no queue, and no VMA.
    const Gpu gpu{.instance = own.instance,
                  .physical_device = own.physical_device,
                  .device = own.device,
                  .mesh_shaders = own.mesh_shaders,
                  .allocate = [&](const MemoryRequest& request) { return allocate(own, request); }};
    const Registry registry;
    ShaderCache shaders(default_shader_folder(), compile_glsl);
    const auto [scene, sources] = open_gltf(file, registry.types());
    const Canvas screen(own, size);
    const GpuBuffer materials = create_buffer(gpu, palette.size() * sizeof(glm::vec4));
    example::Engine engine(gpu, shaders, materials, pool_bytes);

    std::array<FrameInFlight, frames_in_flight> frames;
    View view;
    // A frame's wishes reach the streamer once it has finished.
    const auto is_loading = [&] {
        return engine.store().streaming().value_or(StreamingStatistics{}).is_loading;
    };
    for (uint32_t number = 0; number < 3 * frames_in_flight || is_loading(); ++number) {
        FrameInFlight& slot = frames[number % frames_in_flight];
        VkCommandBuffer commands =
            (slot.commands ? *slot.commands : slot.commands.emplace(own.device, own.queue_family)).begin();
        Uploader& uploader = slot.uploader.emplace(gpu, commands);
        if (number == 0) {
            uploader.write(materials.handle, 0, std::as_bytes(std::span(palette)));
            engine.resize(uploader, size);
        } else if (number == 1) {
            const StoredGeometry& stored = engine.store().add(uploader, scene.primitives, sources);
            Box box;
            engine.set_objects(uploader, objects_of(scene, registry.types(), stored, box));
            view = frame(box, 4.0 / 3).view(4.0 / 3);
        }
        engine.draw(commands, view, screen.image().view);
        slot.commands->submit(own.queue);
    }
    Image picture = screen.read();
    std::cout << engine.culler().statistics().triangles << " triangles drawn, "
              << engine.store().streaming().value_or(StreamingStatistics{}).loaded_bytes
              << " bytes streamed\n";
    return picture;
}

} // namespace

int main(int argc, char** argv) try {
    if (argc != 3) {
        std::cerr << "usage: engine SCENE OUT.png\n";
        return 2;
    }
    // ../game/main.cpp shows how to make a device of your own.
    const Device device;
    save_png(run(device.gpu(), argv[1]), argv[2]);
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
