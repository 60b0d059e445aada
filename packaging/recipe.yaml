# rattler-build build --recipe packaging/recipe.yaml --output-dir ../packages --channel conda-forge
package:
  name: scenepress
  version: 0.1.0

source:
  path: ..

build:
  number: 0
  script:
    - cmake -B build -G Ninja ${CMAKE_ARGS} -DCMAKE_BUILD_TYPE=Release -DSCENEPRESS_TESTS=OFF
      -DCMAKE_PREFIX_PATH="$PREFIX" -DCMAKE_INSTALL_PREFIX="$PREFIX"
    - cmake --build build
    - cmake --install build --strip

requirements:
  build:
    - gxx_linux-64 14.*
    - cmake >=3.29
    - ninja
  host:
    - assimp >=6,<7
    - cli11 >=2.4,<3
    - draco >=1.5.7,<2
    - glfw >=3.4
    - glm >=1,<2
    - imgui >=1.92
    - indicators >=2.3,<3
    - libboost-devel >=1.86
    - libhwy >=1.2,<2
    - libjpeg-turbo >=3
    - libpng >=1.6
    - libvulkan-headers >=1.4
    - libvulkan-loader >=1.4
    - libwebp >=1.4
    - meshoptimizer >=1,<2
    - shaderc >=2025
    - tbb-devel >=2022
    - vulkan-memory-allocator >=3.3,<4
    - yaml-cpp >=0.8,<0.9
    - zlib
  run:
    # The other libraries add themselves.
    - ${{ pin_compatible("meshoptimizer", upper_bound="x.x") }}

tests:
  - script:
      - scenepress compress "$PREFIX/share/scenepress/template/sample.gltf" sample.glb
      - scenepress verify "$PREFIX/share/scenepress/template/sample.gltf" sample.glb
      - scenepress-view --version

about:
  summary: Compresses 3D scenes into a form that mesh shaders draw directly
