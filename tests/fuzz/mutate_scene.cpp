#include "mutate_scene.hpp"

#include "scenepress/gltf/glb.hpp"
#include "scenepress/gltf/json_text.hpp"

#include <random>
#include <vector>

namespace scenepress::fuzz {
namespace {

using namespace gltf;

constexpr std::string_view odd_values =
    R"([0, 1, 2, 3, 4, 5, 6, 8, 12, 16, 64, 255, 256, 5120, 5121, 5122, 5123, 5125,
    5126, 65535, 4294967295, 4294967296, 9007199254740991, -1, 0.5, 1e38, 1e999, true, null, [], {}, [{}], "", "SCALAR",
    "VEC2", "VEC3", "VEC4", "MAT2", "MAT3", "MAT4", "N31", "N21T11", "N20T11B1", "HALF", "FIXED", "DGF", "INDICES",
    "TRIANGLES", "OCTAHEDRAL", "QUATERNION", "EXPONENTIAL", "COLOR", "data:,a", "in.glb"])";

class JsonMutator {
public:
    JsonMutator(json::value& root, std::minstd_rand& random) : random_(random) { collect(root); }

    void mutate() {
        static const json::value odd = parse_json(odd_values);
        json::value& value = *pick(values_);
        const bool either = random_() % 2;
        if (random_() % 8 == 0) {
            value = json::value(*pick(values_));
        } else if (json::object* members = value.if_object(); members && !members->empty()) {
            const std::string own_key = members->begin()[random_() % members->size()].key();
            const json::value own = members->at(own_key);
            const json::key_value_pair& example = *pick(members_);
            const std::pair<std::string, json::value> borrowed(example.key(), example.value());
            if (random_() % 3 != 0) {
                members->erase(own_key);
            }
            if (either) {
                (*members)[borrowed.first] = random_() % 2 ? own : borrowed.second;
            }
        } else if (json::array* items = value.if_array(); items && !items->empty()) {
            either ? void(items->push_back(json::value(pick(*items)))) : items->pop_back();
        } else if (value.is_int64() && either) {
            value = static_cast<int64_t>(static_cast<uint64_t>(value.get_int64()) + random_() % 9 - 4);
        } else {
            value = pick(odd.get_array());
        }
    }

private:
    template <class List>
    const typename List::value_type& pick(const List& list) {
        return list[random_() % list.size()];
    }

    void collect(json::value& value) {
        values_.push_back(&value);
        if (json::object* members = value.if_object()) {
            for (auto& member : *members) {
                members_.push_back(&member);
                collect(member.value());
            }
        } else if (json::array* items = value.if_array()) {
            for (json::value& item : *items) {
                collect(item);
            }
        }
    }

    std::minstd_rand& random_;
    std::vector<json::value*> values_;
    std::vector<json::key_value_pair*> members_;
};

} // namespace

std::string mutate_scene(std::span<const uint8_t> file, unsigned seed) try {
    std::minstd_rand random(seed);
    const unsigned choice = random() % 10;
    if (choice == 0) {
        return {};
    }
    const Container container = split_container(Buffer::copy_of(file));
    json::value root = parse_json(container.json.text());
    std::string binary(container.binary.text());
    if (choice < 3 && !binary.empty()) {
        // A few bytes at a time, so that the views stay where they are.
        const size_t at = random() % binary.size();
        const size_t size = std::min<size_t>(binary.size() - at, 16);
        LLVMFuzzerMutate(reinterpret_cast<uint8_t*>(&binary[at]), size, size);
    } else {
        JsonMutator(root, random).mutate();
    }
    binary.resize(round_up(binary.size(), 4));
    const std::string text = JsonText().value(root).text();
    const GlbFrame frame = frame_glb(text.size(), binary.size());
    return frame.head + text + frame.middle + binary;
} catch (const Error&) {
    return {};
}

} // namespace scenepress::fuzz
