# Pipelines: loading, checking, running and reporting.
find_package(yaml-cpp CONFIG REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(scenepress_core STATIC ${sources})
add_library(scenepress::core ALIAS scenepress_core)
target_link_libraries(scenepress_core PUBLIC scenepress::scene PRIVATE TBB::tbb yaml-cpp::yaml-cpp)

file(GLOB pipelines CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/pipelines/*.yaml")
foreach(pipeline IN LISTS pipelines)
    cmake_path(GET pipeline FILENAME name)
    configure_file("${pipeline}" "${PROJECT_BINARY_DIR}/share/scenepress/pipelines/${name}" COPYONLY)
endforeach()
