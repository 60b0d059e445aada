#pragma once

#include "scenepress/graph/plan.hpp"
#include "scenepress/graph/report.hpp"
#include "scenepress/host/node_call.hpp"

namespace scenepress {

/// One node during one run: it answers the plugin's questions and keeps its findings.
class ActiveNode : public NodeCall {
public:
    ActiveNode(const PlannedNode& planned, const Registry& registry, const RunPaths& paths,
               OutputFiles& outputs);

    const PlannedNode& planned() const { return planned_; }
    const sp_node& declaration() const { return *planned_.declaration; }
    /// The value of its input or output path, if it has one.
    std::optional<std::filesystem::path> path(sp_param_kind kind) const;

    // For when the plugin is not running.
    NodeReport& report() { return report_; }
    const std::vector<std::filesystem::path>& files() const { return files_; }

    const Registry& registry() const override { return registry_; }
    OutputFiles& outputs() override { return outputs_; }
    void files_read(std::span<const std::filesystem::path> files) override;
    const char* param_text(std::string_view name, size_t index) const override;
    double param_number(std::string_view name) const override;
    bool selected(const Scene& scene, size_t primitive) const override;
    void note(std::string_view text, uint64_t count) override;
    void warn(std::string_view text, uint64_t count) override;
    void measure(std::string_view attribute, double error, double bound, std::string_view unit) override;
    void result(std::string_view text, std::string_view json) override;

private:
    const Parameter* find(std::string_view name) const;

    const PlannedNode& planned_;
    const Registry& registry_;
    OutputFiles& outputs_;
    std::vector<Parameter> parameters_;
    std::mutex mutex_;
    NodeReport report_;
    std::vector<std::filesystem::path> files_;
};

} // namespace scenepress
