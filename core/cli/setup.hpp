// What the commands share.
#pragma once

#include "commands.hpp"
#include "scenepress/graph/plan.hpp"
#include "scenepress/io/output_files.hpp"

namespace scenepress::cli {

std::vector<std::filesystem::path> to_paths(const std::vector<std::string>& texts);

/// To standard output, ending the line if the text does not.
void print_line(std::string_view text);

void write_text(OutputFiles& files, const std::filesystem::path& path, std::string_view text);

/// Loads the default plugins and those of --plugin-path.
void load_plugins(Registry& registry, const Arguments& arguments);

/// Loads those and the pipeline's own, and checks the pipeline.
Plan make_plan(Registry& registry, const Pipeline& pipeline, const Arguments& arguments);
/// The same for the pipeline that the command line names.
Plan make_plan(Registry& registry, const Arguments& arguments);

} // namespace scenepress::cli
