#include "scenepress/graph/describe.hpp"
#include "scenepress/graph/text.hpp"

namespace scenepress {
namespace {

/// The id, and whatever differs from the defaults.
std::string label(const PlannedNode& node) {
    std::string text = node.id;
    if (node.declaration && node.id != node.declaration->name) {
        text += " (" + std::string(node.declaration->name) + ")";
    }
    for (const Parameter& parameter : node.parameters) {
        if (parameter.items != default_parameter(*parameter.declaration).items) {
            text += "\n" + std::string(parameter.declaration->name) + ": " + join(parameter.items, ", ");
        }
    }
    for (const Filter& filter : node.filters) {
        std::vector<std::string> patterns = filter.meshes;
        if (filter.materials != filter.meshes) {
            patterns.insert(patterns.end(), filter.materials.begin(), filter.materials.end());
        }
        text += (filter.excludes ? "\nexcept: " : "\nonly: ") + join(patterns, ", ");
    }
    return text;
}

struct Syntax {
    const char* before_label;
    const char* after_label;
    const char* arrow;
    Replacements escapes;
};

std::string statements(const Plan& plan, const Syntax& syntax) {
    std::string text;
    for (size_t i = 0; i < plan.nodes.size(); ++i) {
        text += "    n" + std::to_string(i) + syntax.before_label +
                replace_each(label(plan.nodes[i]), syntax.escapes) + syntax.after_label + "\n";
        for (const size_t input : plan.nodes[i].inputs) {
            text += "    n" + std::to_string(input) + syntax.arrow + "n" + std::to_string(i) + "\n";
        }
    }
    return text;
}

} // namespace

std::string plan_dot(const Plan& plan) {
    const Replacements escapes{{'"', "\\\""}, {'\\', "\\\\"}, {'\n', "\\n"}, {'&', "&amp;"}};
    return "digraph pipeline {\n    node [shape=box, style=rounded]\n" +
           statements(plan, {" [label=\"", "\"]", " -> ", escapes}) + "}\n";
}

std::string plan_mermaid(const Plan& plan) {
    const Replacements escapes{{'"', "#34;"},  {'#', "#35;"}, {'$', "#36;"}, {'%', "#37;"},
                               {'&', "#38;"},  {'*', "#42;"}, {'<', "#60;"}, {'>', "#62;"},
                               {'\\', "#92;"}, {'_', "#95;"}, {'`', "#96;"}, {'\n', "<br>"}};
    return "flowchart TD\n" + statements(plan, {"[\"", "\"]", " --> ", escapes});
}

} // namespace scenepress
