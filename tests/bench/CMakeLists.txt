find_package(CLI11 CONFIG REQUIRED)
add_executable(scenepress-bench main.cpp compact.cpp culling.cpp measure.cpp process.cpp scenes.cpp sizes.cpp speed.cpp)
target_link_libraries(scenepress-bench PRIVATE test_support CLI11::CLI11 meshoptimizer::meshoptimizer)
# It runs the program and its plugins.
get_property(plugins GLOBAL PROPERTY SCENEPRESS_PLUGINS)
add_dependencies(scenepress-bench scenepress ${plugins})
