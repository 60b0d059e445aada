if(SCENEPRESS_ASSIMP)
    scenepress_add_tests(assimp scenepress::image)

    add_executable(import-bench EXCLUDE_FROM_ALL bench.cpp)
    find_package(assimp 6 CONFIG REQUIRED)
    target_link_libraries(import-bench PRIVATE assimp::assimp test_support)
endif()
