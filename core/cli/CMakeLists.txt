find_package(CLI11 CONFIG REQUIRED)
find_package(indicators CONFIG REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(scenepress ${sources})
target_link_libraries(scenepress PRIVATE scenepress::core CLI11::CLI11 indicators::indicators)
set_source_files_properties(main.cpp PROPERTIES
    COMPILE_DEFINITIONS "SCENEPRESS_VERSION=\"${PROJECT_VERSION}\""
    COMPILE_OPTIONS $<IF:$<CXX_COMPILER_ID:MSVC>,/O1,-O1>)

file(GLOB template CONFIGURE_DEPENDS template/*)
scenepress_share(template ${template})
