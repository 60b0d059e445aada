scenepress_add_tests(dgf hwy::hwy)
target_sources(dgf-tests PRIVATE reference.cpp)
set_source_files_properties(reference.cpp PROPERTIES COMPILE_OPTIONS $<$<CXX_COMPILER_ID:GNU>:-O2>) # reads every block of the corpus
