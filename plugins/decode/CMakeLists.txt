scenepress_add_plugin(decode node.cpp)
