#include "faults.hpp"

#include <array>
#include <string_view>
#include <utility>

namespace sp::types {
namespace {

constexpr const char* no_message = "failed without a message";

thread_local std::array<char, 512> copied_message;
thread_local const char* last_message = no_message;

} // namespace

sp_status fail(const char* message) noexcept {
    copied_message[std::string_view(message).copy(copied_message.data(), copied_message.size() - 1)] = 0;
    return fail_with_lasting(copied_message.data());
}

sp_status fail_with_lasting(const char* message) noexcept {
    last_message = *message ? message : no_message;
    return SP_FAILED;
}

const char* last_failure() noexcept {
    return last_message;
}

void throw_last_failure() {
    throw Error(std::exchange(last_message, no_message));
}

} // namespace sp::types
