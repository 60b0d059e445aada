cmake_minimum_required(VERSION 3.21)
project(plugin-name LANGUAGES CXX)

find_package(scenepress REQUIRED COMPONENTS sdk)
scenepress_add_plugin(plugin-name plugin.cpp)

enable_testing()
add_test(NAME moves-the-sample
    COMMAND scenepress::cli run "${PROJECT_SOURCE_DIR}/pipeline.yaml"
            --plugin-path $<TARGET_FILE:plugin-name-plugin> -i "${PROJECT_SOURCE_DIR}/sample.gltf" -o sample.glb)
set_tests_properties(moves-the-sample PROPERTIES PASS_REGULAR_EXPRESSION "plugin-name: 3 vertices moved")
