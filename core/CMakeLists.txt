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

# Scenes, their files and the plugin host: all that the runtime needs.
file(GLOB scene_sources CONFIGURE_DEPENDS
    scenepress/scene/*.cpp scenepress/io/*.cpp scenepress/gltf/*.cpp scenepress/host/*.cpp)
add_library(scenepress_scene STATIC ${scene_sources})
add_library(scenepress::scene ALIAS scenepress_scene)
target_include_directories(scenepress_scene PUBLIC "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}>")
target_compile_definitions(scenepress_scene PRIVATE BOOST_DLL_USE_STD_FS)
target_link_libraries(scenepress_scene
    PUBLIC scenepress::sdk Boost::json
    PRIVATE scenepress::types TBB::tbb meshoptimizer::meshoptimizer draco::draco_static ${CMAKE_DL_LIBS})
set_source_files_properties(scenepress/scene/validate.cpp scenepress/scene/decode.cpp scenepress/scene/remap.cpp
    PROPERTIES COMPILE_OPTIONS $<$<CXX_COMPILER_ID:GNU>:-O3>) # for its vectoriser

add_subdirectory(scenepress/graph)
add_subdirectory(cli)
