find_package(CLI11 CONFIG REQUIRED)

# All commands but the one that shows a window.
add_library(scenepress_view_commands OBJECT baselines.cpp bench.cpp flight.cpp main.cpp pictures.cpp session.cpp
    tour.cpp)
target_link_libraries(scenepress_view_commands PUBLIC
    scenepress::compiler scenepress::core CLI11::CLI11 meshoptimizer::meshoptimizer)
set_source_files_properties(main.cpp PROPERTIES COMPILE_OPTIONS $<IF:$<CXX_COMPILER_ID:MSVC>,/Od,-O0>)
target_compile_definitions(scenepress_view_commands PRIVATE "SCENEPRESS_VERSION=\"${PROJECT_VERSION}\"")

add_executable(scenepress-view start_window.cpp)
target_link_libraries(scenepress-view PRIVATE scenepress_view_commands)

if(SCENEPRESS_VIEWER)
    find_package(glfw3 3.4 CONFIG REQUIRED)
    find_package(imgui CONFIG REQUIRED)

    add_library(scenepress_window STATIC window.cpp)
    target_include_directories(scenepress_window INTERFACE .)
    target_compile_definitions(scenepress_window INTERFACE SCENEPRESS_VIEWER)
    target_link_libraries(scenepress_window PUBLIC scenepress::runtime glfw)

    add_executable(scenepress-window controls.cpp viewer.cpp)
    target_link_libraries(scenepress-window PRIVATE scenepress_view_commands scenepress_window imgui::imgui)
    add_dependencies(scenepress-view scenepress-window)
endif()
