// Help, reference pages and drawings, all from the nodes' declarations.
#pragma once

#include "scenepress/graph/plan.hpp"

namespace scenepress {

/// A line for each node.
std::string node_list(const Registry& registry);
/// These two throw for an unknown name.
std::string node_help(const Registry& registry, const std::string& name);
std::string node_markdown(const Registry& registry, const std::string& name);
/// The page docs/nodes.md.
std::string node_reference(const Registry& registry);

/// JSON Schema, draft 7, of a pipeline file.
std::string pipeline_schema(const Registry& registry);

std::string plan_dot(const Plan& plan);
std::string plan_mermaid(const Plan& plan);

} // namespace scenepress
