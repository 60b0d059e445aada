#include "scenepress/gltf/json.hpp"

#include <boost/json/monotonic_resource.hpp>
#include <boost/json/parser.hpp>

#include <algorithm>
#include <cmath>
#include <mutex>

namespace scenepress::gltf {
namespace {

constexpr size_t max_depth = 512;

/// Copies of a value allocate from its storage, on whichever thread makes them.
class Arena final : public boost::container::pmr::memory_resource {
public:
    explicit Arena(size_t first_block) : memory_(first_block) {}

private:
    void* do_allocate(size_t size, size_t alignment) override {
        const std::scoped_lock lock(mutex_);
        return memory_.allocate(size, alignment);
    }
    void do_deallocate(void*, size_t, size_t) override {}
    bool do_is_equal(const memory_resource& other) const noexcept override { return this == &other; }

    std::mutex mutex_;
    json::monotonic_resource memory_;
};

} // namespace
} // namespace scenepress::gltf

template <>
struct boost::json::is_deallocate_trivial<scenepress::gltf::Arena> : std::true_type {};

namespace scenepress::gltf {
namespace {

[[noreturn]] void must_be(std::string_view key, const char* kind) {
    throw Error("`" + std::string(key) + "` must be " + kind);
}

std::string line_and_column(std::string_view before) {
    return "line " + std::to_string(std::ranges::count(before, '\n') + 1) + ", column " +
           std::to_string(before.size() - (before.rfind('\n') + 1) + 1);
}

} // namespace

json::value parse_json(std::string_view text) {
    json::parse_options options;
    options.max_depth = max_depth;
    options.numbers = json::number_precision::precise;
    json::parser parser({}, options);
    parser.reset(json::make_shared_resource<Arena>(text.size()));
    boost::system::error_code error;
    const size_t read = parser.write(text, error);
    if (error) {
        throw Error(line_and_column(text.substr(0, read)) + ": " +
                    (error == json::error::too_deep
                         ? "JSON is nested more than " + std::to_string(max_depth) + " deep"
                         : "not valid JSON in UTF-8: " + error.message()));
    }
    return parser.release();
}

uint64_t to_integer(const json::value& value, std::string_view key) {
    constexpr int64_t limit = int64_t{1}
                              << 53; // glTF's own, and it keeps sums and products with strides exact
    if (const int64_t* whole = value.if_int64(); whole && *whole >= 0 && *whole < limit) {
        return *whole;
    }
    if (const uint64_t* whole = value.if_uint64(); whole && *whole < limit) {
        return *whole;
    }
    if (const double* real = value.if_double();
        real && *real >= 0 && *real < double{limit} && *real == std::floor(*real)) {
        return static_cast<uint64_t>(*real);
    }
    must_be(key, "a whole number from 0 to 2^53");
}

const json::object& to_object(const json::value& value, std::string_view key) {
    if (!value.is_object()) {
        must_be(key, "an object");
    }
    return value.get_object();
}

uint64_t integer_at(const json::object& object, std::string_view key) {
    const json::value* value = object.if_contains(key);
    if (!value) {
        throw Error("`" + std::string(key) + "` is missing");
    }
    return to_integer(*value, key);
}

uint64_t integer_at(const json::object& object, std::string_view key, uint64_t fallback) {
    const json::value* value = object.if_contains(key);
    return value ? to_integer(*value, key) : fallback;
}

bool flag_at(const json::object& object, std::string_view key) {
    const json::value* value = object.if_contains(key);
    if (value && !value->is_bool()) {
        must_be(key, "true or false");
    }
    return value && value->get_bool();
}

std::string_view text_at(const json::object& object, std::string_view key) {
    const json::value* value = object.if_contains(key);
    if (value && !value->is_string()) {
        must_be(key, "text");
    }
    return value ? std::string_view(value->get_string()) : "";
}

const json::array& array_at(const json::object& object, std::string_view key) {
    static const json::array none;
    const json::value* value = object.if_contains(key);
    if (value && !value->is_array()) {
        must_be(key, "an array");
    }
    return value ? value->get_array() : none;
}

const json::object& object_at(const json::object& object, std::string_view key) {
    static const json::object none;
    const json::value* value = object.if_contains(key);
    return value ? to_object(*value, key) : none;
}

const json::object* find_extension(const json::object& object, std::string_view name) {
    const json::value* value = object_at(object, "extensions").if_contains(name);
    return value ? &to_object(*value, name) : nullptr;
}

json::value take(json::object& object, std::string_view key) {
    auto* const member = object.find(key);
    if (member == object.end()) {
        return json::value(object.storage());
    }
    json::value value = std::move(member->value());
    object.stable_erase(member);
    return value;
}

size_t checked_index(uint64_t index, size_t size, std::string_view list) {
    if (index >= size) {
        throw Error("index " + std::to_string(index) + " is past the " + std::to_string(size) + " " +
                    std::string(list));
    }
    return index;
}

} // namespace scenepress::gltf
