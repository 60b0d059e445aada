#include "scenepress/graph/report.hpp"

#include "scenepress/graph/text.hpp"
#include "scenepress/io/utf8.hpp"

#include <algorithm>

namespace scenepress {
namespace {

using Row = std::vector<std::string>;

/// Aligns the first column to the left and the others to the right.
std::string table(const std::vector<Row>& rows) {
    std::vector<size_t> widths(rows.front().size());
    for (const Row& row : rows) {
        for (size_t i = 0; i < row.size(); ++i) {
            widths[i] = std::max(widths[i], row[i].size());
        }
    }
    std::string text;
    for (const Row& row : rows) {
        text.append("  ").append(row[0]).append(widths[0] - row[0].size(), ' ');
        for (size_t i = 1; i < row.size(); ++i) {
            text.append(widths[i] - row[i].size() + 3, ' ').append(row[i]);
        }
        text.erase(text.find_last_not_of(' ') + 1).append("\n");
    }
    return text;
}

std::string grouped(uint64_t number) {
    std::string text = std::to_string(number);
    for (size_t at = text.size(); at > 3; at -= 3) {
        text.insert(at - 3, 1, ',');
    }
    return text;
}

std::string quotient(uint64_t dividend, uint64_t divisor) {
    return divisor > 0 ? fixed_text(static_cast<double>(dividend) / static_cast<double>(divisor), 2) : "-";
}

std::string size_table(const Report& report, const SceneReport& output) {
    std::vector<Row> rows{{"bytes", "before", "after", "per triangle"}};
    SizeChange total{"geometry"};
    const auto add = [&](const SizeChange& c) {
        rows.push_back({c.name, grouped(c.before), grouped(c.after), quotient(c.after, output.triangles)});
    };
    for (const SizeChange& change : attribute_changes(report, output)) {
        add(change);
        total.before += change.before;
        total.after += change.after;
    }
    add(total);
    return (output.path.empty() ? output.node : to_text(output.path)) + ": " + grouped(output.triangles) +
           " triangles, " + grouped(output.file_bytes) + " bytes on disk\n" + table(rows) + "\n";
}

std::string error_table(const Report& report) {
    std::vector<Row> rows{{"largest error", "measured", "bound", "unit", "node"}};
    for (const NodeReport& node : report.nodes) {
        for (const auto& [attribute, m] : node.measures) {
            rows.push_back({attribute, number_text(m.error, 3), number_text(m.bound, 3), m.unit, node.id});
        }
    }
    return rows.size() > 1 ? table(rows) + "\n" : "";
}

std::string time_table(const Report& report) {
    std::vector<Row> rows{{"node", "ms"}};
    for (const NodeReport& node : report.nodes) {
        rows.push_back({node.id, fixed_text(node.seconds * 1000, 1)});
    }
    rows.push_back({"whole run", fixed_text(report.seconds * 1000, 1)});
    return table(rows);
}

std::string note_lines(const Report& report, const std::string& prefix) {
    std::string text;
    for (const NodeReport& node : report.nodes) {
        for (const auto& [note, count] : node.notes) {
            text.append(prefix)
                .append(node.id)
                .append(": ")
                .append(grouped(count))
                .append(" ")
                .append(note) += "\n";
        }
    }
    return text;
}

} // namespace

uint64_t SceneReport::geometry_bytes() const {
    uint64_t bytes = 0;
    for (const StreamSize& stream : streams) {
        bytes += stream.bytes;
    }
    return bytes;
}

std::vector<SizeChange> attribute_changes(const Report& report, const SceneReport& output) {
    std::vector<SizeChange> changes;
    const auto row = [&](const std::string& name) -> SizeChange& {
        const auto found = std::ranges::find(changes, name, &SizeChange::name);
        return found != changes.end() ? *found : changes.emplace_back(SizeChange{name});
    };
    for (const size_t source : output.sources) {
        for (const StreamSize& stream : report.inputs[source].streams) {
            row(stream.name).before += stream.bytes;
        }
    }
    for (const StreamSize& stream : output.streams) {
        row(stream.name).after += stream.bytes;
    }
    return changes;
}

std::string report_table(const Report& report) {
    std::string text;
    for (const SceneReport& output : report.outputs) {
        text += size_table(report, output);
    }
    const std::string notes = note_lines(report, "  ");
    return text + error_table(report) + time_table(report) + (notes.empty() ? "" : "\n") + notes;
}

std::string batch_table(std::span<const Report> reports) {
    std::vector<Row> rows{{"scene", "triangles", "geometry before", "after", "per triangle"}};
    const auto add = [&](const std::string& name, uint64_t triangles, const SizeChange& size) {
        rows.push_back({name, grouped(triangles), grouped(size.before), grouped(size.after),
                        quotient(size.after, triangles)});
    };
    SizeChange total;
    uint64_t triangles = 0;
    size_t failed = 0;
    std::string notes;
    for (const Report& report : reports) {
        if (!report.error.empty()) {
            rows.push_back({to_text(report.input), "failed"});
            ++failed;
            continue;
        }
        for (const SceneReport& output : report.outputs) {
            SizeChange size{.after = output.geometry_bytes()};
            for (const size_t source : output.sources) {
                size.before += report.inputs[source].geometry_bytes();
            }
            add(to_text(output.path), output.triangles, size);
            total.before += size.before;
            total.after += size.after;
            triangles += output.triangles;
        }
        notes += note_lines(report, "  " + to_text(report.input) + ": ");
    }
    add("total", triangles, total);
    return table(rows) + (notes.empty() ? "" : "\n") + notes + "\n" +
           std::to_string(reports.size() - failed) + " done, " + std::to_string(failed) + " failed\n";
}

} // namespace scenepress
