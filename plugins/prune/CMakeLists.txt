scenepress_add_plugin(prune needs.cpp prune.cpp unused.cpp)
target_link_libraries(prune-plugin PRIVATE Boost::json)
