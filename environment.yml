name: scenepress
channels:
  - conda-forge
  - nodefaults
dependencies:
  # Tools
  - gxx >=14,<15
  - cmake >=3.29
  - ninja
  - ccache
  - mold
  - clang-tools >=22,<23 # older versions spend most of their time in system headers
  - clang-22 # for the built-in headers that clang-tidy needs
  - nodejs >=20
  # Core and plugins
  - assimp >=6,<7
  - cli11 >=2.4,<3
  - draco >=1.5.7,<2
  - glm >=1,<2
  - indicators >=2.3,<3
  - libboost-devel >=1.86
  - libhwy >=1.2,<2
  - meshoptimizer >=1,<2
  - tbb-devel >=2022
  - yaml-cpp >=0.8,<0.9
  # Images
  - libjpeg-turbo >=3
  - libpng >=1.6
  - libwebp >=1.4
  - zlib
  # Runtime and viewer
  - glfw >=3.4
  - imgui >=1.92
  - libvulkan-headers >=1.4
  - libvulkan-loader >=1.4
  - mesa-lavapipe >=26
  - shaderc >=2025
  - vulkan-memory-allocator >=3.3,<4
  - vulkan-validation-layers >=1.4
  # Tests
  - gmock >=1.15
  - gtest >=1.15
