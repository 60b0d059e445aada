# The encoder knows no host.
add_library(packed_encoder STATIC attributes.cpp pack.cpp)
target_link_libraries(packed_encoder PUBLIC cluster_encoder)

scenepress_add_plugin(attribute-pack node.cpp)
target_link_libraries(attribute-pack-plugin PRIVATE packed_encoder)
