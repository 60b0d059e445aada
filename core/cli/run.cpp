#include "scenepress/graph/run.hpp"
#include "scenepress/io/utf8.hpp"
#include "setup.hpp"

#include <fstream>
#include <iostream>

namespace scenepress::cli {

int run(const Arguments& arguments) {
    const auto threads = limit_threads(arguments.threads);
    Registry registry;
    const Plan plan = make_plan(registry, arguments);
    const Report report =
        run_plan(plan, {.input = to_path(arguments.inputs.empty() ? "" : arguments.inputs[0]),
                        .output = to_path(arguments.output)})
            .report;
    for (const NodeReport& node : report.nodes) {
        std::cout << node.result_text;
    }
    if (!arguments.report.empty()) {
        std::ofstream(to_path(arguments.report)) << report_json(report);
    }
    std::cout << (arguments.quiet ? "" : report_table(report));
    return 0;
}

int check(const Arguments& arguments) {
    Registry registry;
    make_plan(registry, arguments);
    return 0;
}

int nodes(const Arguments& arguments) {
    Registry registry;
    load_plugins(registry, arguments);
    for (const auto& [name, node] : registry.nodes()) {
        std::cout << name << ": " << node.declaration.doc << '\n';
    }
    return 0;
}

int graph(const Arguments&) {
    throw Error("not written yet");
}
int schema(const Arguments& arguments) {
    return graph(arguments);
}
int new_plugin(const Arguments& arguments) {
    return graph(arguments);
}

} // namespace scenepress::cli
