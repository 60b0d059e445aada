#include "setup.hpp"

#include "scenepress/io/utf8.hpp"

#include <algorithm>

namespace scenepress::cli {

std::vector<std::filesystem::path> to_paths(const std::vector<std::string>& texts) {
    std::vector<std::filesystem::path> paths(texts.size());
    std::ranges::transform(texts, paths.begin(), to_path);
    return paths;
}

void load_plugins(Registry& registry, const Arguments& arguments) {
    scenepress::load_plugins(registry, to_paths(arguments.plugin_paths));
}

Plan make_plan(Registry& registry, const Pipeline& pipeline, const Arguments& arguments) {
    load_plugins(registry, arguments);
    for (const std::filesystem::path& plugin : pipeline.plugins) {
        located([&] { return pipeline.name; }, [&] { registry.load(plugin); });
    }
    return check_pipeline(pipeline, registry);
}

Plan make_plan(Registry& registry, const Arguments& arguments) {
    return make_plan(registry, load_pipeline(to_path(arguments.pipeline), {arguments.settings}), arguments);
}

} // namespace scenepress::cli
