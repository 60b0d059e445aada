add_executable(scenepress-demo-scene main.cpp patterns.cpp shapes.cpp)
target_link_libraries(scenepress-demo-scene PRIVATE scenepress::scene scenepress::image)

set(folder "${PROJECT_BINARY_DIR}/demo")
file(MAKE_DIRECTORY "${folder}")
add_custom_command(OUTPUT "${folder}/temple.glb"
    COMMAND scenepress-demo-scene "${folder}/temple.glb"
    DEPENDS scenepress-demo-scene
    VERBATIM)

add_custom_target(demo
    COMMAND scenepress compress temple.glb temple.compressed.glb
    COMMAND scenepress verify temple.glb temple.compressed.glb
    DEPENDS "${folder}/temple.glb"
    WORKING_DIRECTORY "${folder}"
    COMMENT "Compressing and verifying ${folder}/temple.glb"
    USES_TERMINAL VERBATIM)
add_dependencies(demo plugins)
