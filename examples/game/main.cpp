// Draws a scene with our renderer as a game would: on its own device and VMA, with shaders built ahead of
// time.
#include <scenepress/host/registry.hpp>
#include <scenepress/runtime/canvas.hpp>
#include <scenepress/runtime/device.hpp>

#include <vma/vk_mem_alloc.h>

#include <iostream>

using namespace scenepress;
using namespace scenepress::runtime;

namespace {

/// Stands for an engine's set-up. It takes the first device and queue family, and needs mesh shaders.
Gpu open_gpu() {
    Gpu gpu{.mesh_shaders = true};
    const VkApplicationInfo application{.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                        .apiVersion = VK_API_VERSION_1_3};
    const VkInstanceCreateInfo instance{.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                        .pApplicationInfo = &application};
    check(vkCreateInstance(&instance, nullptr, &gpu.instance), "start Vulkan");
    gpu.physical_device = enumerate<VkPhysicalDevice>(vkEnumeratePhysicalDevices, gpu.instance).at(0);

    const RequiredFeatures features(gpu.mesh_shaders);
    const char* extension = VK_EXT_MESH_SHADER_EXTENSION_NAME;
    const float priority = 1;
    const VkDeviceQueueCreateInfo queue{
        .sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO, .queueCount = 1, .pQueuePriorities = &priority};
    const VkDeviceCreateInfo device{.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                    .pNext = &features.core,
                                    .queueCreateInfoCount = 1,
                                    .pQueueCreateInfos = &queue,
                                    .enabledExtensionCount = 1,
                                    .ppEnabledExtensionNames = &extension};
    check(vkCreateDevice(gpu.physical_device, &device, nullptr, &gpu.device), "create a device");
    vkGetDeviceQueue(gpu.device, gpu.queue_family, 0, &gpu.queue);

    const VmaAllocatorCreateInfo allocator{.flags = VMA_ALLOCATOR_CREATE_BUFFER_DEVICE_ADDRESS_BIT,
                                           .physicalDevice = gpu.physical_device,
                                           .device = gpu.device,
                                           .instance = gpu.instance,
                                           .vulkanApiVersion = VK_API_VERSION_1_3};
    check(vmaCreateAllocator(&allocator, &gpu.allocator), "create an allocator");
    return gpu;
}

void close_gpu(const Gpu& gpu) {
    vmaDestroyAllocator(gpu.allocator);
    vkDestroyDevice(gpu.device, nullptr);
    vkDestroyInstance(gpu.instance, nullptr);
}

Image draw(const Gpu& gpu, const char* file, const char* shader_folder) {
    constexpr VkExtent2D size{320, 240};
    const Registry registry;
    ShaderCache shaders(shader_folder, nullptr);
    const GpuScene scene(gpu, shaders, registry.types(), file);
    const Renderer renderer(scene, shaders, size);

    const Canvas target(gpu, size);
    const View view = frame(scene.box(), 4.0 / 3).view(4.0 / 3);
    run_now(gpu, [&](VkCommandBuffer commands) {
        renderer.record(commands, {.view = view, .targets = {target.image().view}});
    });
    return target.read();
}

} // namespace

int main(int argc, char** argv) try {
    if (argc != 4) {
        std::cerr << "usage: game SCENE SHADER_FOLDER OUT.png\n";
        return 2;
    }
    add_bundled_drivers();
    const Gpu gpu = open_gpu();
    save_png(draw(gpu, argv[1], argv[2]), argv[3]);
    close_gpu(gpu);
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
