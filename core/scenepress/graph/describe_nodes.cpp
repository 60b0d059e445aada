#include "scenepress/graph/describe.hpp"
#include "scenepress/graph/text.hpp"
#include "scenepress/io/utf8.hpp"

namespace scenepress {
namespace {

std::string default_text(const sp_param& param) {
    if (param.kind == SP_PARAM_INPUT_PATH || param.kind == SP_PARAM_OUTPUT_PATH) {
        return param.kind == SP_PARAM_INPUT_PATH ? "from `-i`" : "from `-o`";
    }
    return param.default_value && *param.default_value ? ticked(param.default_value) : "unset";
}

std::string doc_of(const sp_param& param) {
    return param.doc ? param.doc : "";
}

std::string traits_sentence(const std::string& verb, const char* traits) {
    return *traits ? " " + verb + " " + ticked(join(split_commas(traits), "`, `")) + "." : "";
}

std::string facts(const sp_node& node) {
    std::string text = node.run_primitive ? "Works on each primitive." : "Works on the whole scene.";
    if (node.flags & SP_NODE_COMPARES) {
        text += " Compares its first input with its second, or with the imported scene.";
    } else if (node.max_inputs != 1) {
        text += " Takes " + accepted_inputs(node) + ".";
    }
    return text + traits_sentence("Needs", node.needs) + traits_sentence("Cannot follow", node.forbids) +
           traits_sentence("Produces", node.produces) +
           (node.flags & SP_NODE_DECODES ? " Its result is plain." : "");
}

std::string table_cell(const std::string& text) {
    return " " + replace_each(text, {{'|', "\\|"}, {'\n', " "}}) + " |";
}

} // namespace

std::string node_list(const Registry& registry) {
    size_t width = 0;
    for (const auto& [name, node] : registry.nodes()) {
        width = std::max(width, name.size());
    }
    std::string text;
    for (const auto& [name, node] : registry.nodes()) {
        text.append(name).append(width + 2 - name.size(), ' ').append(node.declaration.doc) += '\n';
    }
    return text;
}

std::string node_help(const Registry& registry, const std::string& name) {
    const auto& [node, file] = find_node(registry, name);
    std::string text = name + ": " + node.doc + "\n" + facts(node) + "\nFrom " + to_text(file) + "\n";
    for (const sp_param& param : params_of(node)) {
        text += "\n  " + std::string(param.name) + " (" + accepted_values(param) + "; default " +
                default_text(param) + ")\n      " + doc_of(param) + "\n";
    }
    return text;
}

std::string node_markdown(const Registry& registry, const std::string& name) {
    const sp_node& node = find_node(registry, name).declaration;
    std::string text = "## " + name + "\n\n" + node.doc + "\n\n" + facts(node) + "\n";
    if (node.param_count > 0) {
        text += "\n| Parameter | Values | Default | Meaning |\n| --- | --- | --- | --- |\n";
    }
    for (const sp_param& param : params_of(node)) {
        text += "|" + table_cell(ticked(param.name)) + table_cell(accepted_values(param)) +
                table_cell(default_text(param)) + table_cell(doc_of(param)) + "\n";
    }
    return text;
}

std::string node_reference(const Registry& registry) {
    std::string text = "# Nodes\n\nThis page is the output of `scenepress nodes --format markdown`. "
                       "[Pipelines](pipelines.md) shows how to combine nodes.\n";
    for (const auto& [name, node] : registry.nodes()) {
        text += "\n" + node_markdown(registry, name);
    }
    return text;
}

} // namespace scenepress
