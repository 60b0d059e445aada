// Timing, and tables that end in a geometric mean.
#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

namespace scenepress::bench {

/// The seconds of each job's fastest run. The jobs take turns, so that all meet the same machine.
std::vector<double> fastest(size_t repeats, const std::vector<std::function<void()>>& jobs);

/// Runs a program without a shell, with both of its outputs in `log`. Throws if it fails.
void spawn(std::vector<std::string> words, const std::filesystem::path& log);

class Table {
public:
    using Row = std::vector<std::pair<std::string, double>>;

    explicit Table(const std::string& title);
    /// Prints a row. Every row has the first one's columns.
    void add(const std::string& name, const Row& row);
    void print_means() const;

private:
    std::vector<Row> rows_;
};

} // namespace scenepress::bench
