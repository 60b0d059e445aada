cmake_minimum_required(VERSION 3.21)
project(rgb565 LANGUAGES CXX)

find_package(scenepress REQUIRED COMPONENTS sdk)

# The type and its encoder are separate plugins, so that a game ships only the first.
scenepress_add_plugin(rgb565-type type.cpp)
scenepress_embed(rgb565-type-plugin rgb565.glsl)
scenepress_add_plugin(rgb565 encode.cpp)

enable_testing()
if(TARGET scenepress::conformance)
    add_test(NAME conforms COMMAND scenepress::conformance $<TARGET_FILE:rgb565-type-plugin>)
endif()
