#include "process.hpp"

#include "support/files.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <chrono>
#include <fstream>
#include <thread>

namespace scale {
namespace {

uint64_t anonymous_bytes(pid_t process) {
    uint64_t size = 0;
    uint64_t resident = 0;
    uint64_t file_backed = 0;
    std::ifstream("/proc/" + std::to_string(process) + "/statm") >> size >> resident >> file_backed;
    return (resident - file_backed) * sysconf(_SC_PAGESIZE);
}

pid_t start(std::vector<std::string>& words) {
    std::vector<char*> arguments(words.size() + 1);
    for (size_t i = 0; i < words.size(); ++i) {
        arguments[i] = words[i].data();
    }
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
    pid_t process = 0;
    const int error = posix_spawn(&process, arguments[0], &actions, nullptr, arguments.data(), environ);
    posix_spawn_file_actions_destroy(&actions);
    if (error) {
        throw std::system_error(error, std::generic_category(), words[0]);
    }
    return process;
}

double seconds(const timeval& time) {
    return static_cast<double>(time.tv_sec) + static_cast<double>(time.tv_usec) / 1e6;
}

} // namespace

Cost measure_cli(std::vector<std::string> words) {
    words.insert(words.begin(), scenepress::test::build_dir() / "bin/scenepress");
    const auto started = std::chrono::steady_clock::now();
    const pid_t process = start(words);
    Cost cost;
    int status = 0;
    rusage usage{};
    while (wait4(process, &status, WNOHANG, &usage) == 0) {
        cost.peak_bytes = std::max(cost.peak_bytes, anonymous_bytes(process));
        std::this_thread::sleep_for(std::chrono::milliseconds(1));
    }
    cost.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - started).count();
    cost.cpu_seconds = seconds(usage.ru_utime) + seconds(usage.ru_stime);
    if (status != 0) {
        throw std::runtime_error("scenepress " + words[1] + " failed");
    }
    return cost;
}

} // namespace scale
