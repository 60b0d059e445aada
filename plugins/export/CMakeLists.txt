scenepress_add_plugin(export export.cpp)
