#include "bench.hpp"
#include "support/files.hpp"

#include <CLI/CLI.hpp>

namespace {

using namespace scenepress;

std::vector<std::filesystem::path> scenes_at(const std::filesystem::path& file_or_folder) {
    return is_directory(file_or_folder) ? test::scenes_in(file_or_folder) : std::vector{file_or_folder};
}

} // namespace

int main(int argc, char** argv) try {
    const std::map<std::string, void (*)(const bench::Options&)> known{
        {"sizes", bench::sizes},       {"curve", bench::curve},     {"speed", bench::speed},
        {"encoders", bench::encoders}, {"culling", bench::culling}, {"process", bench::process},
        {"scaling", bench::scaling},   {"compact", bench::compact}, {"decoding", bench::decoding}};
    std::vector<std::string> tables{"sizes", "speed"};
    std::vector<std::filesystem::path> places{test::data_dir() / "corpus" / "bench"};
    bench::Options options;

    CLI::App app("Measures scenepress's sizes and speeds.");
    app.add_option("scenes", places, "glTF files, or folders of them")->check(CLI::ExistingPath);
    app.add_option("--tables", tables, "What to measure")
        ->delimiter(',')
        ->allow_extra_args(false)
        ->check(CLI::IsMember(known))
        ->capture_default_str();
    app.add_option("--gltfpack", options.gltfpack, "Runs beside `process` and `curve`")
        ->check(CLI::ExistingFile);
    app.add_option("--dgf-tester", options.dgf_tester, "DGFTester from AMD's SDK; runs beside `encoders`")
        ->check(CLI::ExistingFile);
    app.add_option("--repeats", options.repeats, "The fastest of this many runs counts")
        ->check(CLI::PositiveNumber)
        ->capture_default_str();
    CLI11_PARSE(app, argc, argv);

    for (const auto& place : tables == std::vector<std::string>{"scaling"} ? decltype(places)() : places) {
        std::ranges::copy(scenes_at(place), std::back_inserter(options.scenes));
    }
    for (const std::string& table : tables) {
        known.at(table)(options);
    }
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
