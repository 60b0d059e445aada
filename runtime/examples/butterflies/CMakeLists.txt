find_package(CLI11 CONFIG REQUIRED)

add_library(butterflies STATIC model.cpp swarm.cpp)
target_link_libraries(butterflies PUBLIC scenepress::compiler scenepress::core)
scenepress_embed(butterflies flap.glsl fly.comp wing.frag)

add_executable(scenepress-butterflies main.cpp)
target_link_libraries(scenepress-butterflies PRIVATE
    butterflies CLI11::CLI11 $<TARGET_NAME_IF_EXISTS:scenepress_window>)
target_compile_options(scenepress-butterflies PRIVATE $<IF:$<CXX_COMPILER_ID:MSVC>,/Od,-O0>)
add_dependencies(scenepress-butterflies plugins)
