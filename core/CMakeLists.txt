# What plugins see.
add_library(scenepress_sdk INTERFACE)
add_library(scenepress::sdk ALIAS scenepress_sdk)
target_include_directories(scenepress_sdk INTERFACE
    "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/sdk>"
    "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/shaders>")
target_compile_features(scenepress_sdk INTERFACE cxx_std_20)
# Only plugins that include sdk/glsl.hpp need glm.
target_link_libraries(scenepress_sdk INTERFACE $<TARGET_NAME_IF_EXISTS:glm::glm-header-only>)

add_subdirectory(scenepress/image)
add_subdirectory(types)
add_subdirectory(types/plugin)

# scenepress_add_layer(NAME FOLDERS...) makes the library scenepress::NAME. docs/architecture.md has the order.
function(scenepress_add_layer name)
    list(TRANSFORM ARGN REPLACE ".+" "scenepress/\\0/*.cpp")
    file(GLOB sources CONFIGURE_DEPENDS ${ARGN})
    add_library(scenepress_${name} STATIC ${sources})
    add_library(scenepress::${name} ALIAS scenepress_${name})
endfunction()

# scenepress_embed_shaders(TARGET FILES...) writes "shader_files.inc" for TARGET: a {name, text} pair for each file.
function(scenepress_embed_shaders target)
    scenepress_embed(${target} ${ARGN})
    list(TRANSFORM ARGN REPLACE ".*/(.*)" "{\"\\1\", std::string{\n#include \"\\1.inc\"\n}.c_str()},\n")
    list(JOIN ARGN "" table)
    file(CONFIGURE OUTPUT ${target}.embedded/shader_files.inc CONTENT "${table}")
endfunction()

scenepress_add_layer(scene scene io shaders)
set(decoder_basis decoder.glsl culling_word.glsl rows.glsl strip.glsl
    portable/description.glsl portable/gpu_streams.glsl portable/prelude.hlsl portable/vertices.glsl)
list(TRANSFORM decoder_basis PREPEND "${PROJECT_SOURCE_DIR}/shaders/scenepress/")
scenepress_embed_shaders(scenepress_scene ${decoder_basis})
target_include_directories(scenepress_scene PUBLIC "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}>")
target_link_libraries(scenepress_scene PUBLIC scenepress::sdk Boost::json PRIVATE scenepress::decode)

scenepress_add_layer(gltf gltf)
target_link_libraries(scenepress_gltf PUBLIC scenepress::scene)

scenepress_add_layer(host host)
target_compile_definitions(scenepress_host PRIVATE BOOST_DLL_USE_STD_FS)
target_link_libraries(scenepress_host PUBLIC scenepress::gltf PRIVATE scenepress::types TBB::tbb ${CMAKE_DL_LIBS})

set_source_files_properties(scenepress/scene/remap.cpp
    PROPERTIES COMPILE_OPTIONS $<$<CXX_COMPILER_ID:GNU>:-O3>) # for its vectoriser

add_subdirectory(scenepress/graph)
add_subdirectory(cli)
