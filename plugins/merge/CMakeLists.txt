scenepress_add_plugin(merge merge.cpp append.cpp)
target_link_libraries(merge-plugin PRIVATE Boost::json)
