scenepress_add_plugin(import import.cpp)
