scenepress_add_plugin(dgf node.cpp block.cpp chunk.cpp culling.cpp encode.cpp grid.cpp packer.cpp plan.cpp seams.cpp
    spatial_order.cpp strip.cpp)
scenepress_use_highway(dgf-plugin)
