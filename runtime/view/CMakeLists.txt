find_package(CLI11 CONFIG REQUIRED)

add_executable(scenepress-view baselines.cpp bench.cpp main.cpp pictures.cpp session.cpp)
target_link_libraries(scenepress-view PRIVATE
    scenepress::compiler scenepress::core CLI11::CLI11 meshoptimizer::meshoptimizer)
set_source_files_properties(main.cpp PROPERTIES COMPILE_OPTIONS $<IF:$<CXX_COMPILER_ID:MSVC>,/Od,-O0>)
target_compile_definitions(scenepress-view PRIVATE "SCENEPRESS_VERSION=\"${PROJECT_VERSION}\"")
