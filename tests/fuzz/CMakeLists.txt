option(SCENEPRESS_FUZZER "Build scenepress-fuzz, which needs Clang's libFuzzer" OFF)

add_library(fuzz_targets OBJECT hierarchy.cpp pipeline.cpp scene.cpp streams.cpp supercompress.cpp)
target_link_libraries(fuzz_targets PUBLIC test_support scenepress::image scenepress::decode)

scenepress_add_tests(fuzz fuzz_targets)
add_dependencies(fuzz-tests plugins)

if(SCENEPRESS_FUZZER)
    add_executable(scenepress-fuzz main.cpp mutate_scene.cpp)
    target_link_libraries(scenepress-fuzz PRIVATE fuzz_targets)
    target_link_options(scenepress-fuzz PRIVATE -fsanitize=fuzzer)
    # Coverage counters would slow the encoders severalfold, and the test suite shares this build.
    foreach(target IN ITEMS fuzz_targets scenepress_core scenepress_image scenepress_scene scenepress_decode_objects)
        target_compile_options(${target} PRIVATE -fsanitize=fuzzer-no-link)
    endforeach()
else()
    scenepress_compile_quickly(fuzz_targets)
endif()
