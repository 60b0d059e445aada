scenepress_add_tests(lod)
add_dependencies(lod-tests scenepress plugins)
