find_package(CLI11 CONFIG REQUIRED)

add_executable(scenepress-view baselines.cpp bench.cpp main.cpp pictures.cpp session.cpp)
target_link_libraries(scenepress-view PRIVATE
    scenepress::compiler scenepress::core CLI11::CLI11 meshoptimizer::meshoptimizer)
set_source_files_properties(main.cpp PROPERTIES COMPILE_OPTIONS $<IF:$<CXX_COMPILER_ID:MSVC>,/Od,-O0>)
target_compile_definitions(scenepress-view PRIVATE "SCENEPRESS_VERSION=\"${PROJECT_VERSION}\"")

if(SCENEPRESS_VIEWER)
    find_package(glfw3 3.4 CONFIG REQUIRED)
    find_package(imgui CONFIG REQUIRED)

    add_library(scenepress_window STATIC window.cpp)
    target_include_directories(scenepress_window INTERFACE .)
    target_compile_definitions(scenepress_window INTERFACE SCENEPRESS_VIEWER)
    target_link_libraries(scenepress_window PUBLIC scenepress::runtime glfw)

    target_sources(scenepress-view PRIVATE controls.cpp viewer.cpp)
    target_link_libraries(scenepress-view PRIVATE scenepress_window imgui::imgui)
endif()
