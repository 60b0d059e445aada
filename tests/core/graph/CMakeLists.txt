scenepress_add_tests(graph)
add_dependencies(graph-tests plugins)
