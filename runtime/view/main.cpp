#include "session.hpp"

#include "scenepress/image/image.hpp"
#include "scenepress/io/utf8.hpp"

#include <CLI/CLI.hpp>

#include <iostream>

namespace scenepress::view {
namespace {

enum Status { bad_input = 1, wrong_usage = 2 };

VkExtent2D parse_size(const std::string& text) {
    std::istringstream stream(lower_case(text));
    VkExtent2D size{};
    char times = 0;
    stream >> size.width >> times >> size.height;
    if (!stream || !stream.eof() || times != 'x' || std::min(size.width, size.height) == 0 ||
        std::max(size.width, size.height) > max_image_side) {
        throw CLI::ValidationError("--size",
                                   "must be like 1280x720, with sides from 1 to 16384, not " + text);
    }
    return size;
}

class ViewCommandLine {
public:
    ViewCommandLine() {
        app_.set_version_flag("--version", "scenepress-view " SCENEPRESS_VERSION);
        app_.require_subcommand(0, 1);
        app_.add_option("FILES", arguments_.files, "A scene to show in a window, or two to compare there")
            ->expected(1, 2);
        add_device_options(app_);
        add_camera_options(app_, "1280x720");
        add_level_options(app_);
        add_view_option(app_);
        add_output(app_, "Save the window's picture after a few frames, and quit", "--screenshot");

        CLI::App& one = add("render", render, "Draw a scene into a PNG file", "FILE", 1);
        add_output(one, "The picture")->required();
        add_picture_options(one, "1280x720");

        CLI::App& two =
            add("diff", diff, "Draw two scenes and their difference, and print the PSNR", "A_AND_B", 2);
        add_output(two, "A, B and their amplified difference, side by side");
        add_picture_options(two, "800x600");
        two.add_option("--gain", arguments_.gain, "How much to amplify the difference")
            ->check(CLI::Range(1, 255))
            ->capture_default_str();
        two.add_option("--min-psnr", arguments_.min_psnr, "Fail below this many dB");

        add_bench();
        add_flight();

        CLI::App& ahead =
            add("shaders", build_shaders, "Build the shaders of scenes ahead of time", "FILES", -1);
        ahead.add_option("-o,--output", arguments_.output, "The folder to add them to")
            ->type_name("DIR")
            ->required();
        add_view_option(ahead);
    }

    int execute(int argc, char** argv) {
        arguments_.command_line = argv;
        try {
            app_.parse(argc, app_.ensure_utf8(argv));
            if (arguments_.files.empty()) {
                throw CLI::RequiredError("A scene or a command");
            }
        } catch (const CLI::ParseError& error) {
            return app_.exit(error) == 0 ? 0 : wrong_usage;
        }
        const CLI::App* command = app_.get_subcommands().empty() ? &app_ : app_.get_subcommands().front();
        if (arguments_.size.width == 0 && default_sizes_.contains(command)) {
            arguments_.size = parse_size(default_sizes_.at(command));
        }
        return commands_.at(command)(arguments_);
    }

private:
    using Command = int (*)(const Arguments&);

    CLI::App& add(const char* name, Command run, const char* description, const char* files, int count) {
        CLI::App& command = *app_.add_subcommand(name, description);
        commands_[&command] = run;
        command.add_option(files, arguments_.files, "glTF or GLB, compressed or not")
            ->required()
            ->expected(count);
        add_device_options(command);
        return command;
    }

    CLI::Option* add_output(CLI::App& command, const char* description, const char* names = "-o,--output") {
        const auto is_png = [](const std::string& name) {
            return lower_case(name).ends_with(".png") ? "" : "the name must end in .png";
        };
        return command.add_option(names, arguments_.output, description)->type_name("OUT.png")->check(is_png);
    }

    void add_device_options(CLI::App& command) {
        command
            .add_option("--plugin-path", arguments_.plugin_paths,
                        "Also load the accessor types of this plugin or folder")
            ->type_name("DIR")
            ->allow_extra_args(false);
        command.add_option("--device", arguments_.device, "Use the Vulkan device whose name contains this");
        command
            .add_option("--shaders", arguments_.shaders, "Take shaders from this folder, and compile none")
            ->type_name("DIR");
        command.add_flag("--no-mesh-shaders", arguments_.no_mesh_shaders,
                         "Expand clusters with a compute shader instead");
        command.add_flag("--validate", arguments_.validate,
                         "Fail on any message from Vulkan's validation layer");
    }

    void add_camera_options(CLI::App& command, const char* size) {
        default_sizes_[&command] = size;
        command
            .add_option_function<std::string>(
                "--size", [this](const std::string& text) { arguments_.size = parse_size(text); },
                "In pixels")
            ->type_name("WxH")
            ->default_str(size);
        command.add_option("--yaw", arguments_.angles.yaw, "Degrees around the scene, from +z")
            ->check(CLI::Range(-360.0, 360.0))
            ->capture_default_str();
        command.add_option("--pitch", arguments_.angles.pitch, "Degrees above the scene")
            ->check(CLI::Range(-90.0, 90.0))
            ->capture_default_str();
        auto* eye = command
                        .add_option("--eye", arguments_.eye,
                                    "Look from this point, in the direction that the angles give")
                        ->type_name("X,Y,Z")
                        ->delimiter(',')
                        ->expected(3)
                        ->allow_extra_args(false);
        command
            .add_option("--camera", arguments_.camera, "Look through the scene's own camera of this index")
            ->excludes(eye);
    }

    void add_pixel_error(CLI::App& command) {
        command
            .add_option("--pixel-error", arguments_.pixel_error,
                        "The most that a level of detail may show, in pixels")
            ->check(CLI::Range(0.0, 1e6).description(""))
            ->capture_default_str();
    }

    void add_level_options(CLI::App& command) {
        add_pixel_error(command);
        command.add_option("--pool", arguments_.pool, "Stream levels of detail through this much GPU memory")
            ->type_name("MB")
            ->check(CLI::Range(0.0, 1e6).description(""));
    }

    void add_view_option(CLI::App& command) {
        const std::vector<std::string> names(debug_view_names.begin(), debug_view_names.end());
        const auto choose = [this, names](const std::string& name) {
            arguments_.view = static_cast<DebugView>(std::ranges::find(names, name) - names.begin());
        };
        command.add_option_function<std::string>("--view", choose, "What to show")
            ->check(CLI::IsMember(names));
    }

    void add_picture_options(CLI::App& command, const char* size) {
        add_camera_options(command, size);
        add_level_options(command);
        add_view_option(command);
        command.add_option("--frame-like", arguments_.frame_like, "Place the camera as for this scene")
            ->type_name("OTHER_FILE");
        command.add_option("--supersample", arguments_.supersample, "Samples along each side of a pixel")
            ->check(CLI::Range(1, 8))
            ->capture_default_str();
        command.add_option("--time", arguments_.time, "Seconds into the animation")
            ->check(CLI::Range(0.0, 1e9).description(""));
        command.add_option("--animation", arguments_.animation, "Its index; 0 by default");
        command.add_flag("--no-culling", arguments_.no_culling, "Draw every triangle");
    }

    void add_bench() {
        CLI::App& command = add("bench", bench, "Time a scene against its uncompressed forms", "FILE", 1);
        add_camera_options(command, "1920x1080");
        add_pixel_error(command);
        add_output(command, "The vertex pipeline's first frame, this file's, and their difference");
        add_path_options(command);
    }

    void add_flight() {
        CLI::App& command =
            add("flight", flight, "Time one scene's loading and frames along a camera path", "FILE", 1);
        add_camera_options(command, "1920x1080");
        add_level_options(command);
        add_output(command, "The last frame");
        add_path_options(command);
    }

    void add_path_options(CLI::App& command) {
        command.add_option("--frames", arguments_.frames, "Frames along the camera's path")
            ->check(CLI::Range(1, 100000))
            ->capture_default_str();
        command.add_option("--copies", arguments_.copies, "Draw the scene this many times, side by side")
            ->check(CLI::Range(1, 10000));
        command.add_flag("--json", arguments_.json, "Print JSON");
    }

    CLI::App app_{"Draws compressed scenes straight from their bytes.", "scenepress-view"};
    Arguments arguments_;
    std::map<const CLI::App*, Command> commands_{{&app_, show_window}};
    std::map<const CLI::App*, const char*> default_sizes_;
};

} // namespace
} // namespace scenepress::view

int main(int argc, char** argv) {
    try {
        return scenepress::view::ViewCommandLine().execute(argc, argv);
    } catch (const std::exception& error) {
        std::cerr << error.what() << '\n';
        return scenepress::view::bad_input;
    }
}
