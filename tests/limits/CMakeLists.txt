scenepress_add_tests(limits)

add_library(fault MODULE fault.c)
target_link_libraries(fault PRIVATE ${CMAKE_DL_LIBS})
target_compile_definitions(limits-tests PRIVATE FAULT_LIBRARY="$<TARGET_FILE:fault>")
add_dependencies(limits-tests fault scenepress plugins)
