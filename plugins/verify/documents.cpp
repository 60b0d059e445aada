// Nodes are paired by their places in the scenes' hierarchies, and every other object by the pair of objects
// that refers to it. Each pair is compared once.
#include "documents.hpp"

#include "images.hpp"
#include "meaning.hpp"

#include <scenepress/interfaces/codecs.h>
#include <scenepress/sdk/document.hpp>

#include <boost/json/serialize.hpp>

#include <deque>
#include <map>
#include <set>

namespace verify {
namespace {

namespace json = boost::json;
using std::to_string;
using Values = std::array<const json::value*, 2>;

constexpr size_t none = SIZE_MAX;

std::span<const json::value> items(const json::value& list) {
    return list.is_array() ? std::span<const json::value>(list.get_array()) : std::span<const json::value>();
}

size_t index_in(const json::value& value) {
    return value.is_int64() && value.get_int64() >= 0 ? static_cast<size_t>(value.get_int64()) : none;
}

/// One of the documents' arrays, and the pairs found in it.
struct List {
    std::string_view path;
    std::array<std::span<const json::value>, 2> items;
    std::array<std::vector<size_t>, 2> first_partners;
    std::set<Partners> later_pairs;

    bool has(Partners pair) const {
        return pair[subject] < items[subject].size() && pair[reference] < items[reference].size();
    }
    Values at(Partners pair) const {
        return {&items[subject][pair[subject]], &items[reference][pair[reference]]};
    }
    bool is_free(Side side, size_t index) const { return first_partners[side][index] == none; }

    /// Returns whether the pair is new.
    bool add(Partners pair) {
        size_t& known = first_partners[reference][pair[reference]];
        first_partners[subject][pair[subject]] = pair[reference];
        if (known == none) {
            known = pair[subject];
            return true;
        }
        return known != pair[subject] && later_pairs.insert(pair).second;
    }

    /// Like `node 3 "Roof"`.
    std::string label(size_t index) const {
        const std::string_view plural = path.substr(path.rfind('/') + 1);
        const json::value& name = member(items[reference][index], "name");
        return std::string(plural.substr(0, plural.size() - (plural.ends_with("shes") ? 2 : 1))) + " " +
               to_string(index) + (name.is_string() ? " " + json::serialize(name) : "");
    }
};

class Comparer {
public:
    Comparer(const sp::Call& call, const std::array<sp::SceneView, 2>& scenes)
        : call_(call), scenes_(scenes) {
        sp::parallel_each(2, [&](size_t side) {
            roots_[side] = sp::parse_document(scenes[side]);
            // The objects that animations point at are compared, in place of their numbers.
            sp::renumber_pointers(roots_[side], [&](const std::string& list, size_t index) {
                pointers_[side].emplace_back(list, index);
                return 0;
            });
        });
    }

    Documents run(double image_bound) {
        compare_root();
        pair_hierarchies();
        pair_pointers();
        compare_pending();
        for (const std::string_view path : {"/meshes", "/skins", "/cameras", "/materials"}) {
            pair_leftovers(list(path), [](Side, size_t) { return true; });
            compare_pending();
        }
        compare_accessors();
        compare_images(image_bound);
        std::ranges::sort(result_.primitives, {},
                          [](Partners p) { return std::pair(p[reference], p[subject]); });
        return std::move(result_);
    }

private:
    struct Object {
        List* list;
        Partners pair;
    };

    /// A key, or an index where that is empty.
    struct Step {
        std::string_view key;
        size_t index = none;
    };

    /// Data that is compared once all of it is known.
    struct Later {
        Partners pair;
        std::string place;
    };

    List& list(std::string_view path) {
        const auto [entry, is_new] = lists_.try_emplace(path, List{path});
        for (size_t side = 0; is_new && side < 2; ++side) {
            sp::for_each_at(roots_[side], path,
                            [&](const json::value& all) { entry->second.items[side] = items(all); });
            entry->second.first_partners[side].resize(entry->second.items[side].size(), none);
        }
        return entry->second;
    }

    std::string place() const {
        std::string text = current_.list ? current_.list->label(current_.pair[reference]) : "";
        for (const Step& step : path_) {
            text += text.empty() ? "" : &step == path_.data() ? ": " : "/";
            text += step.index == none ? std::string(step.key) : to_string(step.index);
        }
        return text;
    }

    void differ(const std::string& how) { result_.differences.push_back(place() + " " + how); }

    template <class Work>
    void within(Step step, const Work& work) {
        path_.push_back(step);
        work();
        path_.pop_back();
    }

    bool is_same_count(size_t count, size_t original) {
        if (count != original) {
            differ("has " + to_string(count) + (count == 1 ? " item" : " items") + ", not " +
                   to_string(original));
        }
        return count == original;
    }

    void pair_up(List& list, Partners pair) {
        if (list.add(pair)) {
            pending_.push_back({&list, pair});
        }
    }

    void compare_root() {
        for (const std::string_view path : {"/scenes", "/animations"}) {
            List& all = list(path);
            within({path.substr(1)},
                   [&] { is_same_count(all.items[subject].size(), all.items[reference].size()); });
            for (size_t i = 0; all.has({i, i}); ++i) {
                pair_up(all, {i, i});
            }
        }
        const auto shown = [&](Side side) {
            const size_t scene = index_in(member(roots_[side], "scene"));
            return scene == none ? 0 : scene;
        };
        if (shown(subject) != shown(reference)) {
            result_.differences.emplace_back("another scene is the default");
        }
        const auto both = [&](std::string_view key) {
            return Values{&member(roots_[subject], key), &member(roots_[reference], key)};
        };
        within({"extras"}, [&] { compare_member("extras", both("extras")); });
        within({"extensions"},
               [&] { compare_objects(both("extensions"), {"KHR_lights_punctual", SP_CODEC_EXTENSION}); });
    }

    /// Before anything else, so that a joint or an animation's target is known by where it stands.
    void pair_hierarchies() {
        List& nodes = list("/nodes");
        size_t next = 0;
        const auto descend = [&] {
            for (; next < pending_.size(); ++next) {
                current_ = pending_[next];
                const std::string_view key = current_.list == &nodes ? "children" : "nodes";
                const auto [value, original] = current_.list->at(current_.pair);
                within({key}, [&] {
                    pair_children(nodes, {items(member(*value, key)), items(member(*original, key))});
                });
            }
            current_ = {};
        };
        descend();
        std::array<std::vector<bool>, 2> is_child;
        for (const Side side : {subject, reference}) {
            is_child[side].resize(nodes.items[side].size());
            sp::for_each_at(roots_[side], "/nodes/*/children/*",
                            [&](const json::value& child) { is_child[side].at(index_in(child)) = true; });
        }
        pair_leftovers(nodes, [&](Side side, size_t node) { return !is_child[side][node]; });
        descend();
    }

    /// In order, unless they are the same nodes in another.
    void pair_children(List& nodes, std::array<std::span<const json::value>, 2> lists) {
        if (!is_same_count(lists[subject].size(), lists[reference].size()) || lists[subject].empty()) {
            return;
        }
        using Children = std::array<std::vector<size_t>, 2>;
        Children children;
        for (const Side side : {subject, reference}) {
            std::ranges::transform(lists[side], std::back_inserter(children[side]), index_in);
        }
        const auto agree = [&](const Children& order) {
            return std::ranges::equal(order[subject], order[reference], [&](size_t s, size_t r) {
                const auto [value, original] = nodes.at({s, r});
                return member(*value, "name") == member(*original, "name") &&
                       is_same_transform(*value, *original);
            });
        };
        if (!agree(children)) {
            Children sorted = children;
            for (const Side side : {subject, reference}) {
                std::vector<std::pair<decltype(sort_key(null_)), size_t>> keys;
                for (const size_t node : children[side]) {
                    keys.emplace_back(sort_key(nodes.items[side][node]), node);
                }
                std::ranges::stable_sort(keys, {}, [](const auto& key) -> auto& { return key.first; });
                std::ranges::transform(keys, sorted[side].begin(),
                                       [](const auto& key) { return key.second; });
            }
            children = agree(sorted) ? sorted : children;
        }
        for (size_t i = 0; i < children[subject].size(); ++i) {
            pair_up(nodes, {children[subject][i], children[reference][i]});
        }
    }

    /// Objects that nothing leads to are paired in order, unless some were removed. Where there is no scene,
    /// nodes and meshes are all that the file is for.
    template <class Counts>
    void pair_leftovers(List& all, const Counts& counts) {
        std::array<std::vector<size_t>, 2> left;
        for (const Side side : {subject, reference}) {
            for (size_t i = 0; i < all.items[side].size(); ++i) {
                if (all.is_free(side, i) && counts(side, i)) {
                    left[side].push_back(i);
                }
            }
        }
        if (left[subject].size() == left[reference].size()) {
            for (size_t i = 0; i < left[subject].size(); ++i) {
                pair_up(all, {left[subject][i], left[reference][i]});
            }
        } else if (list("/scenes").items[reference].empty() &&
                   (all.path == "/nodes" || all.path == "/meshes")) {
            within({all.path.substr(1)},
                   [&] { is_same_count(all.items[subject].size(), all.items[reference].size()); });
        }
    }

    /// Pointers that differ in more than their numbers are found along with their animations.
    void pair_pointers() {
        for (size_t i = 0;
             pointers_[subject].size() == pointers_[reference].size() && i < pointers_[subject].size(); ++i) {
            const auto& [path, index] = pointers_[reference][i];
            if (pointers_[subject][i].first == path) {
                within({"an animation's pointer"},
                       [&] { follow(list(path), {pointers_[subject][i].second, index}); });
            }
        }
    }

    void follow(List& to, Partners pair) {
        if (!to.has(pair)) {
            if (pair[subject] != pair[reference]) {
                differ("has changed");
            }
        } else if (to.path == "/accessors") {
            if (to.add(pair)) {
                accessors_.push_back({pair, place()});
            }
        } else if (to.path != "/nodes" ||
                   (to.is_free(subject, pair[subject]) && to.is_free(reference, pair[reference]))) {
            pair_up(to, pair);
        } else if (to.first_partners[reference][pair[reference]] != pair[subject]) {
            differ("names another node");
        }
    }

    void compare_pending() {
        for (; !pending_.empty(); pending_.pop_front()) {
            current_ = pending_.front();
            const std::string_view path = current_.list->path;
            const Values values = current_.list->at(current_.pair);
            find_references(path, *values[reference]);
            if (path == "/nodes") {
                if (!is_same_transform(*values[subject], *values[reference])) {
                    differ("has moved");
                }
                compare_objects(values, {"children", "matrix", "translation", "rotation", "scale"});
            } else if (path == "/scenes") {
                compare_objects(values, {"nodes"});
            } else if (path == "/animations") {
                compare_animation(values);
            } else if (path == "/textures") {
                compare_texture(values);
            } else {
                compare_objects(values);
            }
            if (path == "/meshes") {
                pair_primitives(current_.pair);
            }
        }
        current_ = {};
        references_.clear();
    }

    /// Notes which numbers in an object of the reference are indices.
    void find_references(std::string_view path, const json::value& object) {
        references_.clear();
        for (const sp::Reference& known : sp::references) {
            if (known.path.starts_with(path) && !known.path.ends_with("/children/*") && path != "/scenes") {
                sp::for_each_at(object, known.path.substr(path.size() + 2), [&](const json::value& index) {
                    references_.emplace_back(&index, known.list);
                });
            }
        }
        std::ranges::sort(references_);
    }

    void compare_values(Values values) {
        const json::value& value = *values[subject];
        const json::value& original = *values[reference];
        if (value.is_object() && original.is_object()) {
            compare_objects(values);
        } else if (value.is_array() && original.is_array()) {
            const size_t count = items(original).size();
            for (size_t i = 0, end = is_same_count(items(value).size(), count) ? count : 0; i < end; ++i) {
                within({"", i}, [&] { compare_values({&items(value)[i], &items(original)[i]}); });
            }
        } else if (const auto found = std::ranges::lower_bound(references_, &original, {}, &Index::first);
                   found != references_.end() && found->first == &original) {
            follow(list(found->second), {index_in(value), index_in(original)});
        } else if (value != original &&
                   !(value.is_number() && original.is_number() &&
                     is_same_number(value.to_number<double>(), original.to_number<double>()))) {
            differ("has changed");
        }
    }

    /// Either may be null, for absent.
    void compare_member(std::string_view key, Values values) {
        if (values[subject]->is_null() == values[reference]->is_null()) {
            compare_values(values);
        } else if (!is_default(key, *values[values[subject]->is_null() ? reference : subject])) {
            differ(values[subject]->is_null() ? "is missing" : "is new");
        }
    }

    void compare_objects(Values values, std::initializer_list<std::string_view> left_out = {}) {
        for (const Side side : {reference, subject}) {
            const json::object* members = values[side]->if_object();
            for (size_t i = 0; members && i < members->size(); ++i) {
                const std::string_view key = members->begin()[i].key();
                const Values both{&member(*values[subject], key), &member(*values[reference], key)};
                if ((side == reference || both[reference]->is_null()) &&
                    std::ranges::count(left_out, key) == 0) {
                    within({key}, [&] { compare_member(key, both); });
                }
            }
        }
    }

    /// Samplers are numbered within their animation.
    void compare_animation(Values values) {
        compare_objects(values, {"channels", "samplers"});
        const std::array channels{items(member(*values[subject], "channels")),
                                  items(member(*values[reference], "channels"))};
        within({"channels"}, [&] {
            const size_t count = channels[reference].size();
            for (size_t i = 0, end = is_same_count(channels[subject].size(), count) ? count : 0; i < end;
                 ++i) {
                const auto sampler = [&](Side side) {
                    const auto all = items(member(*values[side], "samplers"));
                    const size_t index = index_in(member(channels[side][i], "sampler"));
                    return index < all.size() ? &all[index] : &null_;
                };
                within({"", i}, [&] {
                    compare_objects({&channels[subject][i], &channels[reference][i]}, {"sampler"});
                    within({"sampler"}, [&] { compare_objects({sampler(subject), sampler(reference)}); });
                });
            }
        });
    }

    /// A texture may offer its image in several formats. Each must be one of the original's, or like its
    /// first.
    void compare_texture(Values values) {
        compare_objects(values, {"sampler", "source", "extensions"});
        const auto sampler = [&](Side side) {
            const size_t index = index_in(member(*values[side], "sampler"));
            return index == none ? &null_ : &list("/samplers").items[side][index];
        };
        within({"sampler"}, [&] { compare_objects({sampler(subject), sampler(reference)}, {"name"}); });

        std::array<std::vector<size_t>, 2> images;
        for (const Side side : {subject, reference}) {
            for (const std::string_view path : {"/source", "/extensions/*/source"}) {
                sp::for_each_at(*values[side], path,
                                [&](const json::value& image) { images[side].push_back(index_in(image)); });
            }
        }
        if (images[subject].empty() != images[reference].empty()) {
            differ(images[subject].empty() ? "has lost its image" : "has a new image");
            return;
        }
        for (const size_t image : images[subject]) {
            const auto is_copy = [&](size_t original) {
                return file(subject, image).text() == file(reference, original).text();
            };
            if (list("/images").add({image, images[reference][0]}) &&
                std::ranges::none_of(images[reference], is_copy)) {
                images_.push_back(
                    {{image, images[reference][0]}, list("/images").label(images[reference][0])});
            }
        }
    }

    sp::Buffer file(Side side, size_t image) const {
        return scenes_[side].view(
            index_in(member(items(member(roots_[side], "images"))[image], "bufferView")));
    }

    void pair_primitives(Partners meshes) {
        for (size_t side = 0; side < 2 && first_primitives_[side].empty(); ++side) {
            first_primitives_[side].push_back(0);
            for (const json::value& mesh : list("/meshes").items[side]) {
                first_primitives_[side].push_back(first_primitives_[side].back() +
                                                  items(member(mesh, "primitives")).size());
            }
        }
        const auto first = [&](Side side) { return first_primitives_[side][meshes[side]]; };
        const auto count = [&](Side side) { return first_primitives_[side][meshes[side] + 1] - first(side); };
        for (size_t i = 0; count(subject) == count(reference) && i < count(subject); ++i) {
            result_.primitives.push_back({first(subject) + i, first(reference) + i});
        }
    }

    void compare_accessors() {
        std::array<std::vector<sp::View<float>>, 2> values;
        for (size_t side = 0; side < 2 && !accessors_.empty(); ++side) {
            std::vector<size_t> numbers(accessors_.size());
            std::ranges::transform(accessors_, numbers.begin(), [&](const Later& a) { return a.pair[side]; });
            values[side] = call_.read_accessors(scenes_[side], numbers);
        }
        const auto is_same = [](float a, float b) { return a == b || (std::isnan(a) && std::isnan(b)); };
        for (size_t i = 0; i < accessors_.size(); ++i) {
            const auto [value, original] = list("/accessors").at(accessors_[i].pair);
            if (member(*value, "type") != member(*original, "type") ||
                !std::ranges::equal(values[subject][i], values[reference][i], is_same)) {
                result_.differences.push_back(accessors_[i].place + " has other values");
            }
        }
    }

    void compare_images(double bound) {
        std::vector<std::optional<double>> errors(images_.size());
        sp::parallel_each(errors.size(), [&](size_t i) {
            errors[i] = image_error(call_, file(subject, images_[i].pair[subject]).as<std::byte>(),
                                    file(reference, images_[i].pair[reference]).as<std::byte>());
        });
        for (size_t i = 0; i < errors.size(); ++i) {
            if (const auto error = errors[i]) {
                result_.images.emplace_back(Measure{"colour", "levels", *error, bound, *error <= bound},
                                            images_[i].place);
            } else {
                result_.differences.push_back(images_[i].place + " has changed");
            }
        }
    }

    using Index = std::pair<const json::value*, std::string_view>;

    const sp::Call& call_;
    std::array<sp::SceneView, 2> scenes_;
    std::array<json::value, 2> roots_;
    const json::value null_;
    std::array<std::vector<std::pair<std::string, size_t>>, 2> pointers_;
    std::map<std::string_view, List> lists_;
    std::array<std::vector<size_t>, 2> first_primitives_; ///< by mesh
    std::deque<Object> pending_;
    Object current_{};
    std::vector<Step> path_;        ///< from the current object
    std::vector<Index> references_; ///< in the current object, sorted, with the lists that they index
    std::vector<Later> accessors_;
    std::vector<Later> images_;
    Documents result_;
};

} // namespace

Documents compare_documents(const sp::Call& call, const std::array<sp::SceneView, 2>& scenes,
                            double image_bound) {
    return Comparer(call, scenes).run(image_bound);
}

} // namespace verify
