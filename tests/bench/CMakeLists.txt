find_package(CLI11 CONFIG REQUIRED)
add_executable(scenepress-bench main.cpp compact.cpp culling.cpp decode.cpp measure.cpp process.cpp scenes.cpp sizes.cpp speed.cpp
    ../../examples/decode/glb.c ../../examples/decode/json.c)
target_link_libraries(scenepress-bench PRIVATE test_support scenepress::decode CLI11::CLI11 meshoptimizer::meshoptimizer)
# It runs the program and its plugins.
get_property(plugins GLOBAL PROPERTY SCENEPRESS_PLUGINS)
add_dependencies(scenepress-bench scenepress ${plugins})
