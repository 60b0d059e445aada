scenepress_add_tests(decode scenepress::decode)
target_sources(decode-tests PRIVATE ../../examples/decode/glb.c ../../examples/decode/json.c)
add_dependencies(decode-tests plugins scenepress_decode_shared)
if(LINUX)
    target_compile_definitions(decode-tests PRIVATE
        NM="${CMAKE_NM}" OBJDUMP="${CMAKE_OBJDUMP}" SHARED_LIBRARY="$<TARGET_FILE:scenepress_decode_shared>"
        IS_PLAIN_RELEASE=$<AND:$<CONFIG:Release>,$<NOT:$<BOOL:${SCENEPRESS_FUZZER}>>>)
    target_link_options(decode-tests PRIVATE LINKER:--wrap=malloc,--wrap=_Znwm)
endif()
