# Pipelines: loading, checking, running and reporting.
find_package(yaml-cpp CONFIG REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(scenepress_core STATIC ${sources})
add_library(scenepress::core ALIAS scenepress_core)
target_link_libraries(scenepress_core PUBLIC scenepress::scene PRIVATE TBB::tbb yaml-cpp::yaml-cpp)
scenepress_embed(scenepress_core report.css)

file(GLOB pipelines CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/pipelines/*.yaml")
scenepress_share(pipelines ${pipelines})
