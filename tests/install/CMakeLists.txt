scenepress_add_tests(install scenepress::image)
target_compile_definitions(install-tests PRIVATE
    CMAKE="${CMAKE_COMMAND}" CC="${CMAKE_C_COMPILER}" CXX="${CMAKE_CXX_COMPILER}" CXXFLAGS="${CMAKE_CXX_FLAGS}"
    LIBRARIES="${CMAKE_PREFIX_PATH}")

# The tests build these against an install. This target only gives the linter their compile commands.
file(GLOB examples CONFIGURE_DEPENDS
    "${PROJECT_SOURCE_DIR}/examples/*/*.c" "${PROJECT_SOURCE_DIR}/examples/*/*.cpp"
    "${PROJECT_SOURCE_DIR}/core/cli/template/*.cpp")
list(FILTER examples EXCLUDE REGEX "/(demo|ranges)/[^/]*$|/engine\\.cpp$")
add_library(examples OBJECT EXCLUDE_FROM_ALL ${examples})
target_link_libraries(examples PRIVATE scenepress::core $<TARGET_NAME_IF_EXISTS:scenepress::runtime>)
target_compile_definitions(examples PRIVATE PLUGIN_DIR="" PIPELINE_DIR="")
target_compile_options(examples PRIVATE $<$<NOT:$<CXX_COMPILER_ID:MSVC>>:-Wno-unused-parameter>) # GLSL names them all
scenepress_embed(examples "${PROJECT_SOURCE_DIR}/examples/rgb565/rgb565.glsl")
