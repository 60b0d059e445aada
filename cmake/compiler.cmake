set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)

if(MSVC)
    add_compile_options(/W4 /utf-8 /fp:precise)
else()
    # Fused multiply-adds would make the output's bytes depend on the processor.
    add_compile_options(-Wall -Wextra -Wshadow -Wno-missing-field-initializers -ffp-contract=off -fno-math-errno)
    if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
        add_compile_options(-march=x86-64-v2)
    endif()
endif()

# Links Highway. Each SIMD target multiplies compile time, so x86 gets its baseline and AVX2 only.
function(scenepress_use_highway target)
    target_link_libraries(${target} PRIVATE hwy::hwy)
    target_include_directories(${target} PRIVATE "${CMAKE_CURRENT_SOURCE_DIR}")
    target_compile_definitions(${target} PRIVATE "HWY_DISABLED_TARGETS=((HWY_AVX2-1)|HWY_SSE4)")
endfunction()
