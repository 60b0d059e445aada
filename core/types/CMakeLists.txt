# libscenepress_decode, as scenepress::decode (static) and scenepress::decode_shared.
#
# This folder also builds alone, or by add_subdirectory in any tree. In a checkout it then needs the headers of glm
# and Highway. The copy in an install's share/scenepress/decode has all headers in `include`, and needs nothing.
cmake_minimum_required(VERSION 3.21)
if(NOT PROJECT_NAME STREQUAL "scenepress")
    project(scenepress_decode CXX)
    if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
        set(CMAKE_BUILD_TYPE Release)
    endif()
endif()

file(GLOB sources CONFIGURE_DEPENDS *.cpp supercompress/*.cpp)
add_library(scenepress_decode_objects OBJECT ${sources})
if(EXISTS "${CMAKE_CURRENT_SOURCE_DIR}/include")
    set(headers "${CMAKE_CURRENT_SOURCE_DIR}/include")
    target_include_directories(scenepress_decode_objects SYSTEM PRIVATE include)
else()
    cmake_path(SET headers NORMALIZE "${CMAKE_CURRENT_SOURCE_DIR}/../sdk")
    find_package(glm CONFIG REQUIRED)
    find_package(hwy CONFIG REQUIRED)
    target_include_directories(scenepress_decode_objects PRIVATE "${headers}" ../../shaders)
    target_link_libraries(scenepress_decode_objects PRIVATE glm::glm-header-only hwy::hwy) # for headers alone
endif()

target_compile_features(scenepress_decode_objects PRIVATE cxx_std_20)
set_target_properties(scenepress_decode_objects PROPERTIES
    POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
target_compile_definitions(scenepress_decode_objects PRIVATE
    SP_DECODE_EXPORTS HWY_IS_DEBUG_BUILD=0 "HWY_DISABLED_TARGETS=((HWY_AVX2-1)|HWY_SSE4)")
# The codec predicts in floats, so they must round here as they did in the encoder.
target_compile_options(scenepress_decode_objects PRIVATE -fno-fast-math -ffp-contract=off -fno-math-errno)
set(optimises $<AND:$<CXX_COMPILER_ID:GNU>,$<NOT:$<CONFIG:Debug>>>)
set_source_files_properties(${sources} PROPERTIES COMPILE_OPTIONS $<${optimises}:-O3>)
set_source_files_properties(gpu_words.cpp opened.cpp PROPERTIES COMPILE_OPTIONS $<${optimises}:-Os>)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
    target_compile_options(scenepress_decode_objects PRIVATE -msse4.2 -mpopcnt)
endif()

add_library(scenepress_decode STATIC $<TARGET_OBJECTS:scenepress_decode_objects>)
add_library(scenepress_decode_shared SHARED $<TARGET_OBJECTS:scenepress_decode_objects>)
foreach(name IN ITEMS decode decode_shared)
    add_library(scenepress::${name} ALIAS scenepress_${name})
    target_include_directories(scenepress_${name} INTERFACE "$<BUILD_INTERFACE:${headers}>")
    set_target_properties(scenepress_${name} PROPERTIES OUTPUT_NAME scenepress_decode EXPORT_NAME ${name})
endforeach()
set_target_properties(scenepress_decode_shared PROPERTIES SOVERSION 1 ARCHIVE_OUTPUT_NAME scenepress_decode_shared)
if(CMAKE_SYSTEM_NAME STREQUAL Linux)
    # Templates of the standard library would be exported too.
    file(CONFIGURE OUTPUT exports.map CONTENT "{ global: sp_*; local: *; };")
    target_link_options(scenepress_decode_shared PRIVATE
        "LINKER:--version-script=${CMAKE_CURRENT_BINARY_DIR}/exports.map")
endif()
