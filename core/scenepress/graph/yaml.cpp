#include "scenepress/graph/yaml.hpp"

#include "scenepress/graph/text.hpp"
#include "scenepress/scene/error.hpp"

#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/exceptions.h>
#include <yaml-cpp/parser.h>

#include <algorithm>
#include <map>
#include <sstream>

namespace scenepress {
namespace {

constexpr size_t max_file_bytes = 1 << 20;
constexpr size_t max_depth = 16;
constexpr size_t max_map_keys = 256;
/// Values plus bytes of text, with each alias counted in full.
constexpr size_t max_weight = 2 * max_file_bytes;

std::string place_of(const std::string& file_name, const YAML::Mark& mark) {
    return file_name + ":" + std::to_string(mark.line + 1) + ":" + std::to_string(mark.column + 1);
}

/// Text that is copied from a web page often has these, and YAML takes them for letters.
bool has_misplaced_no_break_space(std::string_view unquoted) {
    return unquoted.starts_with("\xc2\xa0") || unquoted.starts_with("-\xc2\xa0") ||
           unquoted.find(":\xc2\xa0") != std::string_view::npos;
}

bool is_indented_by_tab(const std::string& text, int line_number) {
    std::istringstream lines(text);
    std::string line;
    for (int i = 0; i <= line_number && std::getline(lines, line); ++i) {
    }
    return line.find('\t') < line.find_first_not_of(" \t");
}

/// Replaces `<<: *other` by those entries of the other map that this one lacks.
void apply_merge_key(Yaml& map) {
    const auto key = std::ranges::find_if(map.keys, [](const Yaml::Ptr& k) { return k->text == "<<"; });
    if (key == map.keys.end()) {
        return;
    }
    const auto item = map.items.begin() + (key - map.keys.begin());
    const Yaml::Ptr merged = std::move(*item);
    map.items.erase(item);
    map.keys.erase(key);
    for (const Yaml::Ptr& other : merged->kind == Yaml::Kind::list ? merged->items : std::vector{merged}) {
        if (other->kind != Yaml::Kind::map || map.keys.size() > max_map_keys) {
            other->fail("`<<` takes a few maps to merge");
        }
        for (size_t i = 0; i < other->keys.size(); ++i) {
            if (!map.find(other->keys[i]->text)) {
                map.keys.push_back(other->keys[i]);
                map.items.push_back(other->items[i]);
            }
        }
    }
}

class TreeBuilder : public YAML::EventHandler {
public:
    explicit TreeBuilder(std::string file_name) : file_name_(std::move(file_name)) {}
    Yaml::Ptr root() const { return root_; }

    void OnDocumentStart(const YAML::Mark& mark) override {
        if (root_) {
            fail(mark, "a pipeline file holds one YAML document");
        }
    }
    void OnDocumentEnd() override {}
    void OnNull(const YAML::Mark& mark, YAML::anchor_t anchor) override {
        open(mark, anchor, Yaml::Kind::null);
        close();
    }
    void OnScalar(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                  const std::string& text) override {
        if (text.find('\0') != std::string::npos) {
            fail(mark, "text cannot hold a zero byte");
        }
        if (tag == "?" && has_misplaced_no_break_space(text)) {
            fail(mark, "a no-break space stands where YAML needs a plain one");
        }
        open(mark, anchor, Yaml::Kind::text, text);
        close();
    }
    void OnAlias(const YAML::Mark& mark, YAML::anchor_t anchor) override {
        const auto found = anchors_.find(anchor);
        if (found == anchors_.end()) {
            fail(mark, "an alias cannot stand inside its own anchor");
        }
        weigh(mark, found->second.weight);
        attach(found->second.value);
    }
    void OnSequenceStart(const YAML::Mark& mark, const std::string&, YAML::anchor_t anchor,
                         YAML::EmitterStyle::value) override {
        open(mark, anchor, Yaml::Kind::list);
    }
    void OnSequenceEnd() override { close(); }
    void OnMapStart(const YAML::Mark& mark, const std::string&, YAML::anchor_t anchor,
                    YAML::EmitterStyle::value) override {
        open(mark, anchor, Yaml::Kind::map);
    }
    void OnMapEnd() override { close(); }

private:
    struct Open {
        Yaml value;
        YAML::anchor_t anchor;
        size_t weight_before;
    };
    struct Anchored {
        Yaml::Ptr value;
        size_t weight;
    };

    [[noreturn]] void fail(const YAML::Mark& mark, const std::string& cause) const {
        throw Error(place_of(file_name_, mark) + ": " + cause);
    }

    void weigh(const YAML::Mark& mark, size_t weight) {
        weight_ += weight;
        if (weight_ > max_weight) {
            fail(mark, "aliases expand to more than 2 MiB");
        }
    }

    void open(const YAML::Mark& mark, YAML::anchor_t anchor, Yaml::Kind kind, const std::string& text = "") {
        if (open_.size() > max_depth) {
            fail(mark, "lists and maps nest more than " + std::to_string(max_depth) + " deep");
        }
        open_.push_back({{kind, place_of(file_name_, mark), text}, anchor, weight_});
        weigh(mark, 1 + text.size());
    }

    void close() {
        Open done = std::move(open_.back());
        open_.pop_back();
        apply_merge_key(done.value);
        const auto value = std::make_shared<const Yaml>(std::move(done.value));
        if (done.anchor != YAML::NullAnchor) {
            anchors_[done.anchor] = {value, weight_ - done.weight_before};
        }
        attach(value);
    }

    void attach(const Yaml::Ptr& value) {
        if (open_.empty()) {
            root_ = value;
            return;
        }
        Yaml& parent = open_.back().value;
        if (parent.kind == Yaml::Kind::list || parent.keys.size() > parent.items.size()) {
            parent.items.push_back(value);
        } else if (value->kind != Yaml::Kind::text) {
            value->fail("a key must be text");
        } else if (parent.find(value->text)) {
            value->fail(ticked(value->text) + " is given twice");
        } else if (parent.keys.size() == max_map_keys) {
            value->fail("a map has more than " + std::to_string(max_map_keys) + " keys");
        } else {
            parent.keys.push_back(value);
        }
    }

    std::string file_name_;
    std::vector<Open> open_;
    std::map<YAML::anchor_t, Anchored> anchors_;
    size_t weight_ = 0;
    Yaml::Ptr root_;
};

} // namespace

const Yaml* Yaml::find(std::string_view key) const {
    for (size_t i = 0; i < keys.size(); ++i) {
        if (keys[i]->text == key) {
            return items[i].get();
        }
    }
    return nullptr;
}

void Yaml::fail(const std::string& cause) const {
    throw Error(place + ": " + cause);
}

Yaml::Ptr parse_yaml(std::string_view text, const std::string& file_name) {
    if (text.size() > max_file_bytes) {
        throw Error(file_name + ": a pipeline file is at most 1 MiB");
    }
    std::string lines(text);
    if (lines.find('\n') == std::string::npos) {
        std::ranges::replace(lines, '\r', '\n'); // a line's end in YAML, but not to yaml-cpp
    }
    std::istringstream stream(lines);
    TreeBuilder builder(file_name);
    try {
        for (YAML::Parser parser(stream); parser.HandleNextDocument(builder);) {
        }
    } catch (const YAML::Exception& error) {
        throw Error(
            place_of(file_name, error.mark) + ": not valid YAML: " +
            (is_indented_by_tab(lines, error.mark.line) ? "indent with spaces, not tabs" : error.msg));
    }
    return builder.root() ? builder.root() : std::make_shared<Yaml>(Yaml{.place = file_name + ":1:1"});
}

} // namespace scenepress
