# A process's memory is read from /proc.
if(LINUX)
    add_library(scale_scenes STATIC mountains.cpp process.cpp scene_file.cpp shapes.cpp)
    target_link_libraries(scale_scenes PUBLIC test_support)
    add_dependencies(scale_scenes scenepress plugins)

    add_executable(scenepress-scale main.cpp)
    target_link_libraries(scenepress-scale PRIVATE scale_scenes)
    scenepress_compile_quickly(scenepress-scale)

    scenepress_add_tests(scale scale_scenes)
endif()
