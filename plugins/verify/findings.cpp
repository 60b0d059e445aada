#include "findings.hpp"

#include "../common/table.hpp"

#include <boost/json/serialize.hpp>
#include <boost/json/value.hpp>

namespace verify {
namespace {

using common::number;
using std::to_string;

constexpr size_t faults_listed = 10;

bool is_exact(const Measure& m) {
    return m.bound == 0 && *m.unit == 0;
}

std::string fault_of(const Measure& m) {
    return m.attribute + (is_exact(m) ? " has changed"
                                      : " is off by " + number(m.error) + " " + m.unit +
                                            ", past its bound of " + number(m.bound));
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
    return m == comparison.measures.end() ? "" : fault_of(*m);
}

} // namespace

void Findings::add_difference(std::string text) {
    faults_.push_back(std::move(text));
}

void Findings::add(const Measure& measure, const std::string& place) {
    keep(measure, [&] { return place; });
    if (!measure.passed) {
        faults_.push_back((place.empty() ? "" : place + ": ") + fault_of(measure));
    }
}

void Findings::add(const Comparison& comparison, const sp::SceneView& scene, size_t index) {
    triangles_ += comparison.triangles;
    missing_ += comparison.missing;
    extra_ += comparison.extra;
    removed_ += comparison.removed;
    for (const Measure& measure : comparison.measures) {
        keep(measure, [&] { return scene.label(index); });
    }
    if (const std::string fault = first_fault(comparison); !fault.empty()) {
        ++failed_primitives_;
        faults_.push_back(scene.label(index) + ": " + fault);
    }
}

void Findings::keep(Measure measure, const std::function<std::string()>& place) {
    if (sp::parse_morph_name(measure.attribute)) {
        measure.attribute = "targets";
    }
    const auto row = std::ranges::find(rows_, measure.attribute,
                                       [](const Row& r) -> auto& { return r.measure.attribute; });
    if (row == rows_.end()) {
        // A name like "NORMAL (world)" goes after NORMAL, and "level 2" after "level 1".
        const std::string stem = measure.attribute.substr(0, measure.attribute.find(' '));
        const auto kin = std::find_if(rows_.rbegin(), rows_.rend(),
                                      [&](const Row& r) { return r.measure.attribute.starts_with(stem); });
        rows_.insert(kin == rows_.rend() ? rows_.end() : kin.base(), {measure, place()});
        return;
    }
    const bool passed = row->measure.passed && measure.passed;
    if (std::pair(measure.error, measure.bound) > std::pair(row->measure.error, row->measure.bound)) {
        *row = {measure, place()};
    }
    row->measure.passed = passed;
}

std::string Findings::as_text() const {
    common::Table table{{"attribute", "error", "bound", "unit", ""}};
    for (const auto& [m, place] : rows_) {
        const char* verdict = m.passed ? "ok" : "FAILED";
        if (is_exact(m)) {
            table.push_back({m.attribute, m.passed ? "0" : "changed", "exact", "", verdict});
        } else {
            table.push_back({m.attribute, number(m.error), std::isfinite(m.bound) ? number(m.bound) : "none",
                             m.unit, verdict});
        }
    }
    std::string text = common::table_text(table) + to_string(triangles_) + " triangles, " +
                       (removed_ > 0 ? to_string(removed_) + " simplified away, " : "") +
                       to_string(missing_) + " missing, " + to_string(extra_) + " extra\n";
    for (size_t i = 0; faults_.size() > 1 && i < std::min(faults_.size(), faults_listed); ++i) {
        text += faults_[i] + "\n";
    }
    return text;
}

std::string Findings::as_json() const {
    const auto finite = [](double value) {
        return std::isfinite(value) ? boost::json::value(value) : nullptr;
    };
    boost::json::object attributes;
    for (const auto& [m, place] : rows_) {
        attributes[m.attribute] = {{"error", finite(m.error)},
                                   {"bound", finite(m.bound)},
                                   {"unit", m.unit},
                                   {"passed", m.passed},
                                   {"where", place}};
    }
    const auto listed = std::span(faults_).first(std::min(faults_.size(), faults_listed));
    return serialize(boost::json::value{{"passed", faults_.empty()},
                                        {"triangles", triangles_},
                                        {"missing_triangles", missing_},
                                        {"extra_triangles", extra_},
                                        {"simplified_triangles", removed_},
                                        {"failed_primitives", failed_primitives_},
                                        {"first_fault", faults_.empty() ? "" : faults_.front()},
                                        {"faults", boost::json::array(listed.begin(), listed.end())},
                                        {"attributes", attributes}});
}

void Findings::report(const sp::Call& call) const {
    for (const auto& [m, place] : rows_) {
        if (!is_exact(m)) {
            call.measure(m.attribute, m.error, m.bound, m.unit);
        }
    }
    call.result(as_text(), as_json());
    if (!faults_.empty()) {
        throw sp::Error(faults_.front() +
                        (faults_.size() > 1 ? "; " + to_string(faults_.size()) + " faults in all" : ""));
    }
}

} // namespace verify
