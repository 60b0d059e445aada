# The built-in accessor types: decoders without their encoders, on the public SDK alone.
file(GLOB sources CONFIGURE_DEPENDS *.cpp supercompress/*.cpp)
add_library(scenepress_types STATIC ${sources})
add_library(scenepress::types ALIAS scenepress_types)
target_link_libraries(scenepress_types PUBLIC scenepress::sdk)
scenepress_use_highway(scenepress_types)

file(GLOB decoders CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/shaders/scenepress/*.glsl")
scenepress_embed(scenepress_types ${decoders})
target_compile_options(scenepress_types PRIVATE $<$<CXX_COMPILER_ID:GNU>:-O3>)
