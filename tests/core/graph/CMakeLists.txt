scenepress_add_tests(graph)
add_dependencies(graph-tests plugins)

add_library(idle MODULE EXCLUDE_FROM_ALL idle_plugin.cpp)
target_link_libraries(idle PRIVATE scenepress::sdk)
