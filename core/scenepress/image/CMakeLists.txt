# Image files. Depends on nothing else of ours, so plugins may link it.
find_package(libjpeg-turbo CONFIG REQUIRED)
find_package(PNG REQUIRED)
find_package(WebP CONFIG REQUIRED)

file(GLOB image_sources CONFIGURE_DEPENDS *.cpp)
add_library(scenepress_image STATIC ${image_sources})
add_library(scenepress::image ALIAS scenepress_image)
target_include_directories(scenepress_image PUBLIC "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/core>")
target_compile_features(scenepress_image PUBLIC cxx_std_20)
target_link_libraries(scenepress_image PRIVATE libjpeg-turbo::turbojpeg PNG::PNG WebP::webp)
