cmake_minimum_required(VERSION 3.21)
project(in-memory LANGUAGES CXX)

find_package(scenepress REQUIRED COMPONENTS core)
add_executable(in-memory main.cpp)
target_link_libraries(in-memory PRIVATE scenepress::core)
target_compile_definitions(in-memory PRIVATE
    PLUGIN_DIR="${scenepress_PLUGIN_DIR}" PIPELINE_DIR="${scenepress_PIPELINE_DIR}")
