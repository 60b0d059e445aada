scenepress_add_tests(geometry hwy::hwy)
add_dependencies(geometry-tests scenepress plugins)
