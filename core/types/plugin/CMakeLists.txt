# Offers the decode library's types and codec to the host, with the text of their shaders.
add_library(scenepress_types STATIC builtin.cpp codec.cpp)
add_library(scenepress::types ALIAS scenepress_types)
target_link_libraries(scenepress_types PUBLIC scenepress::sdk PRIVATE scenepress::decode)

file(GLOB decoders CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/shaders/scenepress/*.glsl")
scenepress_embed(scenepress_types ${decoders})
