#include "commands.hpp"
#include "scenepress/graph/pipeline.hpp"
#include "scenepress/graph/text.hpp"
#include "scenepress/io/temporary_files.hpp"

#include <CLI/CLI.hpp>

#include <iostream>

namespace scenepress::cli {
namespace {

enum Status { bad_input = 1, wrong_usage = 2 };

class CommandLine {
public:
    CommandLine() {
        app_.set_version_flag("--version", "scenepress " SCENEPRESS_VERSION);
        app_.require_subcommand(1);
        add_conversion("compress", "default", "Compress with the default pipeline");
        add_conversion("decompress", "decompress", "Write plain glTF that any viewer opens");
        add_run();
        add_measuring_commands();
        add_describing_commands();
        add_shaders();
        add("new-plugin", new_plugin, "Write a plugin project that builds against this install")
            .add_option("DIR", arguments_.name, "A new or empty folder, which gives the plugin its name")
            ->required();
    }

    int execute(int argc, char** argv) {
        try {
            app_.parse(argc, app_.ensure_utf8(argv));
        } catch (const CLI::ParseError& error) {
            if (error.get_exit_code() != 0 && app_.get_subcommands().empty() && !app_.remaining().empty()) {
                refuse_command(app_.remaining().front());
            }
            return app_.exit(error) == 0 ? 0 : wrong_usage;
        }
        return commands_.at(app_.get_subcommands().front())(arguments_);
    }

private:
    using Command = std::function<int(const Arguments&)>;

    [[noreturn]] void refuse_command(const std::string& given) const {
        std::vector<std::string> names;
        for (const CLI::App* command : app_.get_subcommands({})) {
            names.push_back(command->get_name());
        }
        throw UsageError("no command named " + ticked(given) + suggestion(given, names) +
                         "\nRun with --help for more information.");
    }

    CLI::App& add(const std::string& name, Command command, const std::string& description) {
        CLI::App* subcommand = app_.add_subcommand(name, description);
        commands_[subcommand] = std::move(command);
        return *subcommand;
    }

    CLI::App& with_plugins(CLI::App& command) {
        command
            .add_option("--plugin-path", arguments_.plugin_paths,
                        "Also load this plugin, or those in this folder")
            ->type_name("DIR")
            ->allow_extra_args(false);
        return command;
    }

    CLI::App& with_settings(CLI::App& command) {
        command
            .add_option("--set", arguments_.settings, "Set a node's parameter, or a variable with NAME=VALUE")
            ->type_name("ID.PARAM=VALUE")
            ->allow_extra_args(false);
        return with_plugins(command);
    }

    CLI::App& with_threads(CLI::App& command) {
        command
            .add_option("--threads", arguments_.threads,
                        "Use at most this many; 0, the default, is one per core")
            ->check(CLI::Range(0, 4096).description(""))
            ->type_name("N");
        return with_settings(command);
    }

    CLI::App& with_reports(CLI::App& command) {
        command
            .add_option("--report", arguments_.report,
                        "Write a report: JSON, or a page if FILE ends in .html")
            ->type_name("FILE");
        command.add_option("--depfile", arguments_.depfile, "List every file read, for Make or Ninja")
            ->type_name("FILE");
        command.add_flag("-q,--quiet", arguments_.quiet, "Print no progress and no closing table");
        command.add_flag("--strict", arguments_.strict,
                         "Fail a scene that has warnings, and do not write it");
        return with_threads(command);
    }

    CLI::App& with_pipeline(CLI::App& command) {
        command.add_option("PIPELINE", arguments_.pipeline, "A YAML file, or the name of a shipped pipeline")
            ->required();
        return command;
    }

    void add_conversion(const std::string& name, const char* pipeline, const std::string& description) {
        const auto convert = [pipeline](Arguments arguments) {
            arguments.pipeline = pipeline;
            arguments.output = arguments.inputs.back();
            arguments.inputs.pop_back();
            return run(arguments);
        };
        with_reports(add(name, convert, description))
            .add_option("PATHS", arguments_.inputs,
                        "IN OUT for one scene, or scenes and folders and then a folder")
            ->required()
            ->expected(2, -1);
    }

    void add_run() {
        CLI::App& command = with_reports(with_pipeline(add("run", run, "Run a pipeline")));
        command.add_option("-i,--input", arguments_.inputs, "Scenes, or folders of scenes")->type_name("IN");
        command.add_option("-o,--output", arguments_.output, "A file, or a folder for several")
            ->type_name("OUT");
    }

    CLI::App& with_json(CLI::App& command) {
        command.add_flag("--json", arguments_.json, "Print JSON");
        return with_threads(command);
    }

    void add_measuring_commands() {
        with_json(add("verify", verify, "Measure a compressed scene's errors, and fail past their bounds"))
            .add_option("FILES", arguments_.inputs, "ORIGINAL COMPRESSED")
            ->required()
            ->expected(2);
        with_json(add("inspect", inspect, "Show a scene's sizes and statistics"))
            .add_option("FILE", arguments_.inputs, "A scene, compressed or not")
            ->required()
            ->expected(1);
    }

    void add_describing_commands() {
        CLI::App& list = with_plugins(add("nodes", nodes, "List the nodes, or describe one"));
        list.add_option("NAME", arguments_.name, "A node");
        list.add_option("--format", arguments_.format, "text by default")
            ->check(CLI::IsMember({"text", "markdown"}));
        with_settings(with_pipeline(add("check", check, "Check a pipeline without running it")));
        with_settings(with_pipeline(add("graph", graph, "Draw a pipeline")))
            .add_option("--format", arguments_.format, "dot by default")
            ->check(CLI::IsMember({"dot", "mermaid"}));
        with_plugins(add("schema", schema, "Print the JSON Schema of pipelines, for editors"));
    }

    void add_shaders() {
        CLI::App& command =
            with_settings(add("shaders", shaders, "Write decoders for your own GLSL or HLSL shaders"));
        command.add_option("SCENES", arguments_.inputs,
                           "glTF or GLB files, for the accessor types that they have");
        command
            .add_option("--pipeline", arguments_.pipeline,
                        "In place of scenes: for whatever this pipeline writes")
            ->type_name("PIPELINE");
        command.add_option("-o,--output", arguments_.output, "A .glsl or .hlsl file")
            ->type_name("OUT")
            ->required();
    }

    CLI::App app_{"Compresses 3D scenes into a form that mesh shaders draw directly.", "scenepress"};
    Arguments arguments_;
    std::map<const CLI::App*, Command> commands_;
};

} // namespace
} // namespace scenepress::cli

int main(int argc, char** argv) {
    using namespace scenepress;
    remove_temporaries_on_signals();
    try {
        const int status = cli::CommandLine().execute(argc, argv);
        if (!std::cout.flush()) {
            throw Error("cannot write to standard output");
        }
        return status;
    } catch (const UsageError& error) {
        std::cerr << error.what() << '\n';
        return cli::wrong_usage;
    } catch (const std::exception& error) {
        std::cerr << error.what() << '\n';
        return cli::bad_input;
    }
}
