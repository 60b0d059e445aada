scenepress_add_plugin(half-uv node.cpp encode.cpp)
scenepress_use_highway(half-uv-plugin)
