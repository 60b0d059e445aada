// libFuzzer's entry points. SCENEPRESS_FUZZ_TARGET picks the target.
#include "mutate_scene.hpp"
#include "scenepress/graph/run.hpp"
#include "targets.hpp"

#include <iostream>

namespace {

using namespace scenepress;

void (*target)(fuzz::Input) = nullptr;

} // namespace

extern "C" int LLVMFuzzerInitialize(int*, char***) {
    static const auto one_thread = limit_threads(1);
    const char* given = std::getenv("SCENEPRESS_FUZZ_TARGET");
    const std::string_view name = given ? given : "";
    target = name == "scene"           ? fuzz::scene
             : name == "streams"       ? fuzz::streams
             : name == "hierarchy"     ? fuzz::hierarchy
             : name == "supercompress" ? fuzz::supercompress
             : name == "pipeline"      ? fuzz::pipeline
                                       : nullptr;
    if (!target) {
        std::cerr << "set SCENEPRESS_FUZZ_TARGET to scene, streams, hierarchy, supercompress or pipeline\n";
        std::exit(2);
    }
    return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
    target({data, size});
    return 0;
}

extern "C" size_t LLVMFuzzerCustomMutator(uint8_t* data, size_t size, size_t capacity, unsigned seed) {
    if (const std::string scene = target == fuzz::scene ? fuzz::mutate_scene({data, size}, seed) : "";
        !scene.empty() && scene.size() <= capacity) {
        std::ranges::copy(scene, data);
        return scene.size();
    }
    return LLVMFuzzerMutate(data, size, capacity);
}
