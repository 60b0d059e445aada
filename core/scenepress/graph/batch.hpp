// One pipeline over many scenes.
#pragma once

#include "scenepress/graph/run.hpp"

namespace scenepress {

/// Pairs each file, and each scene at any depth in a folder, with a .glb of the same relative name in
/// `output_folder`, which may be empty. Scenes that differ only in extension keep it, as in "chair.fbx.glb".
std::vector<RunPaths> list_batch(std::span<const std::filesystem::path> inputs,
                                 const std::filesystem::path& output_folder, const Registry& registry);

/// Runs the jobs in parallel, and goes on past those that fail: their reports have an `error`. `options`
/// gives everything but the paths.
std::vector<Report> run_batch(const Plan& plan, std::span<const RunPaths> jobs,
                              const RunOptions& options = {});

} // namespace scenepress
