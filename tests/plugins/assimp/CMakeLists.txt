if(SCENEPRESS_ASSIMP)
    scenepress_add_tests(assimp scenepress::image)
endif()
