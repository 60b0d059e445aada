scenepress_add_plugin(verify node.cpp channels.cpp compare.cpp findings.cpp pairing.cpp)
scenepress_use_highway(verify-plugin)
target_link_libraries(verify-plugin PRIVATE Boost::json)
