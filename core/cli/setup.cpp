#include "setup.hpp"

#include "scenepress/io/utf8.hpp"

#include <algorithm>
#include <iostream>

namespace scenepress::cli {

std::vector<std::filesystem::path> to_paths(const std::vector<std::string>& texts) {
    std::vector<std::filesystem::path> paths(texts.size());
    std::ranges::transform(texts, paths.begin(), to_path);
    return paths;
}

void print_line(std::string_view text) {
    std::cout << text << (text.empty() || text.ends_with('\n') ? "" : "\n");
}

void write_text(OutputFiles& files, const std::filesystem::path& path, std::string_view text) {
    const std::span<const std::byte> bytes = std::as_bytes(std::span(text));
    files.write(path, {&bytes, 1});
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
