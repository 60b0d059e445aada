cmake_minimum_required(VERSION 3.29)
project(scenepress VERSION 0.1.0 LANGUAGES C CXX)

option(SCENEPRESS_RUNTIME "Build the Vulkan runtime and scenepress-view" ON)
option(SCENEPRESS_VIEWER "Give scenepress-view its window, which needs GLFW and Dear ImGui" ON)
option(SCENEPRESS_TESTS "Build the tests and benchmarks" ${PROJECT_IS_TOP_LEVEL})

include(cmake/compiler.cmake)
include(cmake/plugin.cmake)
include(cmake/share.cmake)

# The build tree has the shape of an install, so that programs find plugins and pipelines in one way.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
set(SCENEPRESS_PLUGIN_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib/scenepress")

find_package(Boost 1.86 CONFIG REQUIRED COMPONENTS json)
find_package(draco CONFIG REQUIRED)
find_package(glm CONFIG REQUIRED)
find_package(hwy CONFIG REQUIRED)
find_package(meshoptimizer CONFIG REQUIRED)
find_package(TBB CONFIG REQUIRED COMPONENTS tbb)

add_subdirectory(core)
add_subdirectory(plugins)
if(SCENEPRESS_RUNTIME)
    add_subdirectory(runtime)
endif()
add_subdirectory(examples/demo)
include(cmake/install.cmake)

if(SCENEPRESS_TESTS)
    enable_testing()
    add_subdirectory(tests)
endif()
