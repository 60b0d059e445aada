scenepress_add_plugin(prune prune.cpp unused.cpp)
target_link_libraries(prune-plugin PRIVATE Boost::json)
