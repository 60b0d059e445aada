if(SCENEPRESS_RUNTIME)
    scenepress_add_tests(instancing butterflies)
    add_dependencies(instancing-tests scenepress-butterflies plugins)
endif()
