#include "findings.hpp"

#include "../common/table.hpp"

#include <boost/json/serialize.hpp>
#include <boost/json/value.hpp>

namespace verify {
namespace {

using common::number;
using std::to_string;

struct Worst {
    Measure measure;
    size_t primitive;
};

struct Findings {
    std::vector<Worst> attributes;
    size_t triangles = 0;
    size_t missing = 0;
    size_t extra = 0;
    size_t failed_primitives = 0;
    std::string first_fault;
};

auto severity(const Measure& m) {
    return std::tuple(!m.passed, m.error > 0 ? m.error / m.bound : 0, m.bound);
}

bool is_exact(const Measure& m) {
    return m.bound == 0 && *m.unit == 0;
}

std::string first_fault(const Comparison& comparison) {
    if (!comparison.faults.empty()) {
        return comparison.faults.front();
    }
    if (comparison.missing + comparison.extra > 0) {
        return to_string(comparison.missing) + " of its " + to_string(comparison.triangles) +
               " triangles are missing or turned over, and " + to_string(comparison.extra) +
               " others have no original";
    }
    const auto m = std::ranges::find(comparison.measures, false, &Measure::passed);
    if (m == comparison.measures.end()) {
        return "";
    }
    return m->attribute + (is_exact(*m) ? " has changed"
                                        : " is off by " + number(m->error) + " " + m->unit +
                                              ", past its bound of " + number(m->bound));
}

Findings sum_up(const sp::SceneView& scene, std::span<const Comparison> comparisons) {
    Findings findings;
    for (size_t i = 0; i < comparisons.size(); ++i) {
        findings.triangles += comparisons[i].triangles;
        findings.missing += comparisons[i].missing;
        findings.extra += comparisons[i].extra;
        for (Measure measure : comparisons[i].measures) {
            if (measure.attribute.starts_with("targets/")) {
                measure.attribute = "targets";
            }
            const auto worst = std::ranges::find_if(findings.attributes, [&](const Worst& w) {
                return w.measure.attribute == measure.attribute;
            });
            if (worst == findings.attributes.end()) {
                findings.attributes.push_back({measure, i});
            } else if (severity(measure) > severity(worst->measure)) {
                *worst = {measure, i};
            }
        }
        if (const std::string fault = first_fault(comparisons[i]);
            !fault.empty() && findings.failed_primitives++ == 0) {
            findings.first_fault = scene.label(i) + ": " + fault;
        }
    }
    return findings;
}

std::string as_text(const Findings& findings) {
    common::Table rows{{"attribute", "error", "bound", "unit", ""}};
    for (const auto& [m, primitive] : findings.attributes) {
        const char* verdict = m.passed ? "ok" : "FAILED";
        if (is_exact(m)) {
            rows.push_back({m.attribute, m.passed ? "0" : "changed", "exact", "", verdict});
        } else {
            rows.push_back({m.attribute, number(m.error), number(m.bound), m.unit, verdict});
        }
    }
    return common::table_text(rows) + to_string(findings.triangles) + " triangles, " +
           to_string(findings.missing) + " missing, " + to_string(findings.extra) + " extra\n";
}

std::string as_json(const sp::SceneView& scene, const Findings& findings) {
    boost::json::object attributes;
    for (const auto& [m, primitive] : findings.attributes) {
        attributes[m.attribute] = {{"error", m.error},
                                   {"bound", m.bound},
                                   {"unit", m.unit},
                                   {"passed", m.passed},
                                   {"where", scene.label(primitive)}};
    }
    return serialize(boost::json::value{{"passed", findings.failed_primitives == 0},
                                        {"triangles", findings.triangles},
                                        {"missing_triangles", findings.missing},
                                        {"extra_triangles", findings.extra},
                                        {"failed_primitives", findings.failed_primitives},
                                        {"first_fault", findings.first_fault},
                                        {"attributes", attributes}});
}

} // namespace

void report(const sp::Call& call, const sp::SceneView& scene, std::span<const Comparison> comparisons) {
    const Findings findings = sum_up(scene, comparisons);
    for (const auto& [m, primitive] : findings.attributes) {
        if (!is_exact(m)) {
            call.measure(m.attribute, m.error, m.bound, m.unit);
        }
    }
    call.result(as_text(findings), as_json(scene, findings));
    if (findings.failed_primitives > 1) {
        throw sp::Error(findings.first_fault + "; " + to_string(findings.failed_primitives) +
                        " primitives fail in all");
    }
    if (findings.failed_primitives == 1) {
        throw sp::Error(findings.first_fault);
    }
}

} // namespace verify
