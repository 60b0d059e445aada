# Clang and its runtimes, which only the sanitizer builds need. The libraries come from the main environment.
name: scenepress-clang
channels:
  - conda-forge
  - nodefaults
dependencies:
  - clangxx >=22,<23
  - compiler-rt >=22,<23
  - llvm-tools >=22,<23
