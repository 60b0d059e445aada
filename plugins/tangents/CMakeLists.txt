scenepress_add_plugin(tangents node.cpp tangent_space.cpp uv_sets.cpp)
scenepress_use_highway(tangents-plugin)
target_link_libraries(tangents-plugin PRIVATE Boost::json)
