// `verify` and `inspect`: small pipelines whose last node's findings are the output.
#include "scenepress/graph/placeholders.hpp"
#include "scenepress/graph/run.hpp"
#include "setup.hpp"

namespace scenepress::cli {
namespace {

void print_findings(const Report& report, bool json) {
    print_line(json ? report.nodes.back().result_json : report.nodes.back().result_text);
}

int measure(const std::string& name, std::string_view yaml, std::vector<std::string> settings,
            const Arguments& arguments) {
    settings.insert(settings.end(), arguments.settings.begin(), arguments.settings.end());
    const auto threads = limit_threads(arguments.threads);
    Registry registry;
    const Plan plan = make_plan(registry, parse_pipeline(yaml, name, {settings}), arguments);
    try {
        print_findings(run_plan(plan, {}).report, arguments.json);
    } catch (const RunError& error) {
        print_findings(error.report(), arguments.json);
        throw;
    }
    return 0;
}

} // namespace

int verify(const Arguments& arguments) {
    return measure("verify",
                   "nodes: [{use: import, id: compressed}, {use: import, id: import},"
                   " {use: verify, from: [compressed, import]}]",
                   {"import.path=" + escape_braces(arguments.inputs.at(0)),
                    "compressed.path=" + escape_braces(arguments.inputs.at(1))},
                   arguments);
}

int inspect(const Arguments& arguments) {
    return measure("inspect", "nodes: [{use: import}, {use: stats}]",
                   {"import.path=" + escape_braces(arguments.inputs.at(0))}, arguments);
}

} // namespace scenepress::cli
