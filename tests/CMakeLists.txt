find_package(GTest CONFIG REQUIRED)
include(GoogleTest)

# Tests spend their time in the product, so their own code is compiled for a quick build.
function(scenepress_compile_quickly target)
    target_compile_options(${target} PRIVATE $<IF:$<CXX_COMPILER_ID:MSVC>,/Od,-O0>)
endfunction()

file(GLOB support_sources CONFIGURE_DEPENDS support/*.cpp)
add_library(test_support STATIC ${support_sources})
target_include_directories(test_support PUBLIC . "${PROJECT_SOURCE_DIR}")
target_link_libraries(test_support PUBLIC scenepress::core GTest::gmock)
set_source_files_properties(support/files.cpp PROPERTIES COMPILE_DEFINITIONS
    "SOURCE_DIR=\"${PROJECT_SOURCE_DIR}\";BUILD_DIR=\"${PROJECT_BINARY_DIR}\"")

# scenepress_add_tests(NAME [LIBRARIES...]) builds this folder's *_test.cpp files into NAME-tests.
function(scenepress_add_tests name)
    file(GLOB sources CONFIGURE_DEPENDS *_test.cpp)
    add_executable(${name}-tests ${sources})
    target_link_libraries(${name}-tests PRIVATE test_support GTest::gmock_main ${ARGN})
    scenepress_compile_quickly(${name}-tests)
    gtest_discover_tests(${name}-tests DISCOVERY_MODE PRE_TEST)
endfunction()

file(GLOB_RECURSE lists CONFIGURE_DEPENDS */CMakeLists.txt)
list(REMOVE_ITEM lists "${CMAKE_CURRENT_LIST_FILE}")
foreach(list IN LISTS lists)
    cmake_path(GET list PARENT_PATH folder)
    add_subdirectory("${folder}")
endforeach()
