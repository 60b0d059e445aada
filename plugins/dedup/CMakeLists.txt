scenepress_add_plugin(dedup node.cpp share.cpp)
