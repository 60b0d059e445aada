if(NOT TARGET scenepress_gpu)
    return()
endif()

# Without test_support, which would bring the layers above.
add_executable(gpu-tests geometry_test.cpp lanes_test.cpp limits_test.cpp residency_test.cpp table_test.cpp)
target_link_libraries(gpu-tests PRIVATE GTest::gmock_main scenepress::gpu_compiler)
scenepress_compile_quickly(gpu-tests)
gtest_discover_tests(gpu-tests DISCOVERY_MODE PRE_TEST)
