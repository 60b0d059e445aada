scenepress_add_plugin(weld node.cpp)
scenepress_use_highway(weld-plugin)
