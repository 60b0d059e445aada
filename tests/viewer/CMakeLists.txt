if(TARGET scenepress_window)
    scenepress_add_tests(viewer scenepress::image)
    add_dependencies(viewer-tests scenepress scenepress-view scenepress-butterflies plugins)
endif()
