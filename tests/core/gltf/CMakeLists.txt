scenepress_add_tests(gltf meshoptimizer::meshoptimizer)
