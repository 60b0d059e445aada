cmake_minimum_required(VERSION 3.21)
project(game LANGUAGES CXX)

find_package(scenepress REQUIRED COMPONENTS runtime)
find_path(VMA_INCLUDE_DIR vma/vk_mem_alloc.h HINTS ${Vulkan_INCLUDE_DIRS} REQUIRED)

# It ships no shader compiler.
add_executable(game main.cpp)
target_include_directories(game SYSTEM PRIVATE "${VMA_INCLUDE_DIR}")
target_link_libraries(game PRIVATE scenepress::runtime)
