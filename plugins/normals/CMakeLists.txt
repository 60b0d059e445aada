scenepress_add_plugin(normals node.cpp smooth.cpp)
scenepress_use_highway(normals-plugin)
