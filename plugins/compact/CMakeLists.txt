# The encoder knows no host.
add_library(compact_encoder STATIC encode.cpp)
target_link_libraries(compact_encoder PUBLIC packed_encoder)

scenepress_add_plugin(compact node.cpp)
target_link_libraries(compact-plugin PRIVATE compact_encoder)
