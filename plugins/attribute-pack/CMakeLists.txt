scenepress_add_plugin(attribute-pack node.cpp pack.cpp basis.cpp fit.cpp)
scenepress_use_highway(attribute-pack-plugin)
