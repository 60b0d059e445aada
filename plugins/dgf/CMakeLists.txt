# The encoder knows no host.
add_library(dgf_encoder STATIC block.cpp encode.cpp float_blocks.cpp rounding.cpp)
target_link_libraries(dgf_encoder PUBLIC cluster_encoder)

scenepress_add_plugin(dgf node.cpp)
target_link_libraries(dgf-plugin PRIVATE dgf_encoder)
