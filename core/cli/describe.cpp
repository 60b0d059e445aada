// `check`, `nodes`, `graph` and `schema`.
#include "scenepress/graph/describe.hpp"

#include "setup.hpp"

#include <iostream>

namespace scenepress::cli {

int check(const Arguments& arguments) {
    Registry registry;
    const Plan plan = make_plan(registry, arguments);
    std::cout << plan.name << ": ok, " << plan.nodes.size()
              << (plan.nodes.size() == 1 ? " node\n" : " nodes\n");
    return 0;
}

int nodes(const Arguments& arguments) {
    Registry registry;
    load_plugins(registry, arguments);
    const bool markdown = arguments.format == "markdown";
    if (arguments.name.empty()) {
        std::cout << (markdown ? node_reference(registry) : node_list(registry));
    } else {
        std::cout << (markdown ? node_markdown(registry, arguments.name)
                               : node_help(registry, arguments.name));
    }
    return 0;
}

int graph(const Arguments& arguments) {
    Registry registry;
    const Plan plan = make_plan(registry, arguments);
    std::cout << (arguments.format == "mermaid" ? plan_mermaid(plan) : plan_dot(plan));
    return 0;
}

int schema(const Arguments& arguments) {
    Registry registry;
    load_plugins(registry, arguments);
    std::cout << pipeline_schema(registry);
    return 0;
}

} // namespace scenepress::cli
