scenepress_add_plugin(simplify node.cpp reduce.cpp)
scenepress_use_highway(simplify-plugin)
target_link_libraries(simplify-plugin PRIVATE meshoptimizer::meshoptimizer)
