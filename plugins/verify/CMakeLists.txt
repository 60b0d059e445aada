scenepress_add_plugin(verify node.cpp channels.cpp compare.cpp directions.cpp documents.cpp findings.cpp
    images.cpp levels.cpp meaning.cpp pairing.cpp search_space.cpp side_streams.cpp simplified.cpp distortion.cpp)
scenepress_use_highway(verify-plugin)
target_link_libraries(verify-plugin PRIVATE Boost::json)
