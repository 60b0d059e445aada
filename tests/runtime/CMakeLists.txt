if(NOT TARGET scenepress_runtime)
    return()
endif()

list(APPEND CMAKE_MODULE_PATH "${PROJECT_SOURCE_DIR}/cmake")
find_package(shaderc REQUIRED)
file(GLOB sources CONFIGURE_DEPENDS *_test.cpp)
add_executable(runtime-tests ${sources})
target_link_libraries(runtime-tests PRIVATE test_support GTest::gmock_main scenepress::compiler shaderc::shaderc)
scenepress_compile_quickly(runtime-tests)

set(engine "${PROJECT_SOURCE_DIR}/examples/engine")
add_library(example_engine OBJECT "${engine}/engine.cpp")
target_include_directories(example_engine PUBLIC "${engine}")
target_link_libraries(example_engine PUBLIC scenepress::gpu)
file(GLOB engine_shaders "${engine}/engine.[fgmv]*")
scenepress_embed(example_engine ${engine_shaders})
scenepress_compile_quickly(example_engine)
target_link_libraries(runtime-tests PRIVATE example_engine)

add_library(ranges MODULE "${PROJECT_SOURCE_DIR}/examples/ranges/ranges.cpp")
target_link_libraries(ranges PRIVATE scenepress::sdk)
scenepress_embed(ranges "${PROJECT_SOURCE_DIR}/examples/ranges/ranges.glsl")
set_source_files_properties(portable_test.cpp storage_test.cpp PROPERTIES COMPILE_DEFINITIONS "RANGES_PLUGIN=\"$<TARGET_FILE:ranges>\"")
add_dependencies(runtime-tests ranges)

# A process for each suite, not each test, as its tests share a device and shaders. lavapipe's subgroups have a lane
# for every 32 bits of its vectors.
function(add_suite suite lanes)
    math(EXPR bits "32 * ${lanes}")
    set(cache "${CMAKE_CURRENT_BINARY_DIR}/cache-${lanes}")
    add_test(NAME ${suite}.Subgroups${lanes} COMMAND runtime-tests --gtest_filter=${suite}.*)
    set_tests_properties(${suite}.Subgroups${lanes} PROPERTIES
        SKIP_REGULAR_EXPRESSION "\\[  PASSED  \\] 0 tests\\.\n\\[  SKIPPED \\][^F]*$"
        ENVIRONMENT "LP_NATIVE_VECTOR_WIDTH=${bits};MESA_SHADER_CACHE_DIR=${cache};SCENEPRESS_CACHE=${cache}")
endfunction()

foreach(suite IN ITEMS Decoding Culling Devices Drawing Animating Corpus Cuts Engines Portable Program Storage Streaming Subset)
    add_suite(${suite} 8)
endforeach()
add_suite(Decoding 4)
add_suite(Culling 4)
