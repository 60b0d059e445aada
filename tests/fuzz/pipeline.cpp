#include "scenepress/graph/describe.hpp"
#include "targets.hpp"

namespace scenepress::fuzz {

const Registry& registry() {
    static const auto loaded = [] {
        auto made = std::make_unique<Registry>();
        load_plugins(*made);
        return made;
    }();
    return *loaded;
}

void pipeline(Input input) {
    const std::string_view text(reinterpret_cast<const char*>(input.data()), input.size());
    const RunPaths paths{"in/a.glb", "out/b.glb"};
    try {
        const Plan plan = check_pipeline(parse_pipeline(text, "fuzz.yaml"), registry());
        plan_dot(plan);
        plan_mermaid(plan);
        output_paths(plan, {&paths, 1});
    } catch (const Error& error) {
        require(*error.what() != '\0', "an error has no message");
    }
}

} // namespace scenepress::fuzz
