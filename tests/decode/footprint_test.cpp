// What the library takes from the program and the system around it.
#include "files.hpp"

#ifdef SHARED_LIBRARY

#include <gmock/gmock.h>

#include <regex>

// The linker sends the calls of malloc and of operator new here, from all of this program but shared
// libraries.
namespace {
thread_local size_t heap_calls = 0;
}
extern "C" {
void* __real_malloc(size_t size);
void* __real__Znwm(size_t size);
void* __wrap_malloc(size_t size) {
    ++heap_calls;
    return __real_malloc(size);
}
void* __wrap__Znwm(size_t size) {
    ++heap_calls;
    return __real__Znwm(size);
}
}

namespace scenepress::test {
namespace {

struct Ledger {
    size_t calls = 0;
    size_t held = 0;
    size_t limit = SIZE_MAX; ///< of calls
    sp_allocator allocator{[](void* user, size_t size) -> void* {
                               auto& ledger = *static_cast<Ledger*>(user);
                               if (++ledger.calls > ledger.limit) {
                                   return nullptr;
                               }
                               ledger.held += size;
                               return __real_malloc(size);
                           },
                           [](void* user, void* memory, size_t size) {
                               static_cast<Ledger*>(user)->held -= size;
                               std::free(memory);
                           },
                           this};
};

TEST(DecodeFootprint, AllMemoryComesFromTheCallerAndGoesBack) {
    std::vector<uint32_t> room(1 << 18);
    for (const std::string& nodes : forms) {
        SCOPED_TRACE(nodes);
        const Sample sample(nodes);
        Ledger ledger;
        const sp_vertex_output attributes[] = {{"POSITION", &room[0], 0, SP_FLOAT, 3},
                                               {"NORMAL", &room[1 << 16], 0, SP_INT8, 4, 1}};
        const sp_output output{attributes, 2, &room[1 << 17], 4};
        size_t count = 0;

        heap_calls = 0;
        Opened geometry = sample.open(&ledger.allocator);
        const size_t words = sp_geometry_gpu_data(geometry.get(), room.data());
        const size_t calls = ledger.calls;
        const std::array statuses{sp_encoded_cut(&sample.encoded, 0.1F, room.data(), &count),
                                  sp_geometry_decode(geometry.get(), SP_UNIT_PRIMITIVE, 0, &output),
                                  sp_geometry_decode(geometry.get(), SP_UNIT_PART, 0, &output)};
        geometry.reset();
        ASSERT_EQ(size_t{heap_calls}, 0);

        EXPECT_THAT(statuses, testing::Each(SP_OK));
        EXPECT_GT(words, 0);
        EXPECT_GT(calls, 0);
        EXPECT_EQ(ledger.calls, calls) << "decoding allocates";
        EXPECT_EQ(ledger.held, 0);

        heap_calls = 0;
        sample.open();
        ASSERT_GT(size_t{heap_calls}, 0) << "the count is blind";
    }
}

TEST(DecodeFootprint, CodedBytesTakeTheCallersMemory) {
    const std::string file = read_text(source_dir() / "tests/core/gltf/frozen/supercompress.glb");
    uint32_t json_size = 0;
    file.copy(reinterpret_cast<char*>(&json_size), sizeof(json_size), 12);
    const auto coding = parse(file.substr(20, json_size)).at_pointer("/extensions/SCENEPRESS_codec");
    const auto number = [&](const char* key) { return static_cast<size_t>(coding.at(key).as_int64()); };
    const sp_bytes bytes{&file[28 + json_size + number("byteOffset")], number("byteLength")};
    std::string text(number("decodedBytes"), 0);
    Ledger ledger;
    heap_calls = 0;
    const sp_status status =
        sp_decode_bytes("scenepress.supercompress/1", bytes, text.data(), text.size(), &ledger.allocator);
    ASSERT_EQ(size_t{heap_calls}, 0);
    EXPECT_EQ(status, SP_OK);
    EXPECT_HOLDS(text, "SCENEPRESS_geometry");
    EXPECT_GT(ledger.calls, 0);
    EXPECT_EQ(ledger.held, 0);
}

TEST(DecodeFootprint, AnyAllocationMayFail) {
    const Sample sample(rounded + "{use: compact}, " + coded);
    for (size_t limit = 0;; ++limit) {
        Ledger ledger{.limit = limit};
        const bool has_opened = sample.open(&ledger.allocator) != nullptr;
        ASSERT_EQ(ledger.held, 0) << limit;
        if (has_opened) {
            EXPECT_GT(limit, 20);
            break;
        }
        ASSERT_STREQ(sp_decode_error(), "out of memory");
    }
}

std::vector<std::string> matches(const std::vector<std::string>& command, const char* pattern) {
    const std::string text = run_program(command).out;
    const std::regex expression(pattern);
    return {std::sregex_token_iterator(text.begin(), text.end(), expression, 1), {}};
}

TEST(DecodeFootprint, ItIsSmallAndCallsNothingThatStartsAThreadOrReadsAFile) {
    using namespace testing;
    if (!IS_PLAIN_RELEASE) {
        GTEST_SKIP() << "only a release is measured";
    }
    EXPECT_LT(std::filesystem::file_size(SHARED_LIBRARY), 500'000); // with its symbols
    EXPECT_THAT(
        matches({OBJDUMP, "-p", SHARED_LIBRARY}, R"(NEEDED +(\S+))"),
        AllOf(Not(IsEmpty()), Each(ContainsRegex(R"(^(lib(std)?c\+\+|libgcc_s|libm\.|libc\.|ld-linux))"))));
    EXPECT_THAT(matches({NM, "-DC", SHARED_LIBRARY}, R"( U ([^@\n]+))"),
                AllOf(Not(IsEmpty()),
                      Each(MatchesRegex(
                          "mem(chr|cmp|cpy|move|set)|strlen|sqrtf?|malloc|free|operator (new|delete).*|"
                          "__(cxa_|gxx_personality|tls_get_addr|stack_chk).*|_Unwind_Resume|"
                          ".*std::(runtime_error|bad_alloc|exception|__throw_|__cxx11::basic_string).*"))));
    EXPECT_THAT(matches({NM, "-D", "--defined-only", SHARED_LIBRARY}, R"( \w (\S+))"),
                AllOf(Not(IsEmpty()), Each(StartsWith("sp_"))));
}

} // namespace
} // namespace scenepress::test

#endif
