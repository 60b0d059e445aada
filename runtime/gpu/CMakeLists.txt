find_path(VMA_INCLUDE_DIR vma/vk_mem_alloc.h REQUIRED)
list(APPEND CMAKE_MODULE_PATH "${PROJECT_SOURCE_DIR}/cmake")
find_package(shaderc REQUIRED)

# GPU geometry: upload, shader assembly, culling and expansion. It knows no file, plugin, image or material.
file(GLOB sources CONFIGURE_DEPENDS scenepress/runtime/*.cpp)
list(FILTER sources EXCLUDE REGEX "/compiler.cpp$")
add_library(scenepress_gpu STATIC ${sources})
add_library(scenepress::gpu ALIAS scenepress_gpu)
target_include_directories(scenepress_gpu PUBLIC "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}>")
target_include_directories(scenepress_gpu SYSTEM PRIVATE "${VMA_INCLUDE_DIR}")
target_link_libraries(scenepress_gpu PUBLIC scenepress::scene Vulkan::Vulkan PRIVATE Boost::nowide)
scenepress_embed_shaders(scenepress_gpu ${gpu_stages})

cmake_path(GET Vulkan_INCLUDE_DIR PARENT_PATH vulkan_prefix)
set_source_files_properties(scenepress/runtime/device.cpp PROPERTIES
    COMPILE_DEFINITIONS "VULKAN_DATA_DIR=\"${vulkan_prefix}/share/vulkan\"")

# Compiles shaders at run time.
add_library(scenepress_gpu_compiler STATIC scenepress/runtime/compiler.cpp)
add_library(scenepress::gpu_compiler ALIAS scenepress_gpu_compiler)
target_link_libraries(scenepress_gpu_compiler PUBLIC scenepress::gpu PRIVATE shaderc::shaderc)
