scenepress_add_tests(install)
target_compile_definitions(install-tests PRIVATE
    CMAKE="${CMAKE_COMMAND}" CC="${CMAKE_C_COMPILER}" CXX="${CMAKE_CXX_COMPILER}")
