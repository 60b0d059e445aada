// Drives the real window on a virtual X display, and reads what reaches the screen.
#include "support/files.hpp"
#include "support/gltf_file.hpp"
#include "support/run.hpp"

#include "scenepress/image/image.hpp"

#include <gtest/gtest.h>

#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstring>
#include <thread>

namespace scenepress::test {
namespace {

using Words = std::vector<std::string>;

const std::string viewer = build_dir() / "bin" / "scenepress-view";

bool eventually(const std::function<bool()>& condition) {
    const auto end = std::chrono::steady_clock::now() + std::chrono::minutes(1);
    while (std::chrono::steady_clock::now() < end) {
        if (condition()) {
            return true;
        }
        std::this_thread::sleep_for(std::chrono::milliseconds(50));
    }
    return false;
}

/// A program that runs beside the test, with its output going to a file.
class Background {
public:
    Background(Words words, const std::filesystem::path& log) {
        words.insert(words.begin(), {"sh", "-c", R"(exec "$@" >"$0" 2>&1)", log});
        std::vector<char*> argv(words.size() + 1);
        std::ranges::transform(words, argv.begin(), [](std::string& word) { return word.data(); });
        id_ = fork();
        if (id_ == 0) {
            execvp(argv[0], argv.data());
            _exit(127);
        }
    }
    ~Background() {
        if (!status()) {
            kill(id_, SIGTERM);
            waitpid(id_, nullptr, 0);
        }
    }

    /// Once it has ended.
    std::optional<int> status() {
        if (int code = 0; !status_ && waitpid(id_, &code, WNOHANG) != 0) {
            status_ = code;
        }
        return status_;
    }

private:
    pid_t id_;
    std::optional<int> status_;
};

enum Color { red, green, blue };

/// Where the pixels of one pure colour are.
struct Patch {
    int pixels = 0;
    int left = INT_MAX;
    int right = -1;

    int width() const { return pixels > 0 ? right - left + 1 : 0; }
    bool operator==(const Patch&) const = default;
};

Patch find(const Image& image, Color color) {
    Patch patch;
    const uint8_t* pixel = image.pixels.data();
    for (int i = 0; i < static_cast<int>(image.width * image.height); ++i, pixel += 4) {
        if (pixel[color] > 250 && pixel[0] + pixel[1] + pixel[2] < 260) {
            const int x = i % static_cast<int>(image.width);
            patch = {patch.pixels + 1, std::min(patch.left, x), std::max(patch.right, x)};
        }
    }
    return patch;
}

/// Unlit squares in a row along x, one unit wide and two apart, that face +z.
GltfFile squares(const std::vector<Color>& colors) {
    GltfFile file;
    for (size_t i = 0; i < colors.size(); ++i) {
        const size_t material = file.add("/materials", R"({"extensions": {"KHR_materials_unlit": {}},
            "pbrMetallicRoughness": {"baseColorFactor": [0, 0, 0, 1]}})");
        const std::string number = std::to_string(i);
        file.set("/materials/" + number + "/pbrMetallicRoughness/baseColorFactor/" +
                     std::to_string(colors[i]),
                 "1");
        const float x = 2 * static_cast<float>(i);
        file.place(triangles({x, 0, 0, x + 1, 0, 0, x + 1, 1, 0, x, 1, 0}, {0, 1, 2, 0, 2, 3}));
        file.set("/meshes/" + number + "/primitives/0/material", std::to_string(material));
    }
    return file;
}

class Window : public ::testing::Test {
protected:
    void SetUp() override {
        SKIP_WITHOUT_PROGRAM("Xvfb", "-help");
        SKIP_WITHOUT_PROGRAM("sh", "-c", "command -v xdotool");
        const std::filesystem::path log = folder.write("server.log", "");
        server_.emplace(Words{"Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-noreset", "-screen", "0",
                              "640x360x24", "-fbdir", folder.path()},
                        log);
        ASSERT_TRUE(eventually([&] {
            std::istringstream lines(read_text(log));
            for (std::string line; std::getline(lines, line) && !lines.eof();) {
                if (!line.empty() && line.find_first_not_of("0123456789") == std::string::npos) {
                    display_ = "DISPLAY=:" + line;
                }
            }
            return !display_.empty() || server_->status();
        }));
        ASSERT_FALSE(display_.empty()) << read_text(log);
    }

    Words on_display(Words words) const {
        words.insert(words.begin(), {"env", "-u", "WAYLAND_DISPLAY", display_});
        return words;
    }

    void start(const Words& words) { program_.emplace(on_display(words), folder.write("program.log", "")); }

    /// Opens the viewer from straight ahead, and hides its panel.
    void open(Words files) {
        files.insert(files.begin(), {viewer, "--validate", "--size=480x360", "--yaw=0", "--pitch=0"});
        start(files);
        // It is darker than the background, but not as black as the empty screen.
        const auto has_panel = [&] {
            const uint8_t level = screen().pixels[(300 * 640 + 12) * 4];
            return level > 0 && level < 30;
        };
        ASSERT_TRUE(shows(has_panel));
        input({"mousemove", "400", "20", "key", "h"});
        ASSERT_TRUE(shows([&] { return !has_panel(); }));
    }

    void input(Words words) const {
        words.insert(words.begin(), "xdotool");
        const Outcome outcome = run_program(on_display(words));
        EXPECT_EQ(outcome.status, 0) << outcome.err;
    }

    void drag(const char* button, int from_x, int to_x) const {
        input({"mousemove", std::to_string(from_x), "100", "mousedown", button, "mousemove",
               std::to_string(to_x), "100", "mouseup", button});
    }

    /// Xvfb keeps its screen as an XWD file.
    Image screen() const {
        const std::string file = read_text(folder / "Xvfb_screen0");
        Image image(640, 360);
        const char* from = file.data() + file.size() - image.pixels.size();
        std::memcpy(image.pixels.data(), from, image.pixels.size());
        for (uint8_t *pixel = image.pixels.data(), *end = pixel + image.pixels.size(); pixel != end;
             pixel += 4) {
            std::swap(pixel[0], pixel[2]);
        }
        return image;
    }

    Patch on_screen(Color color) const { return find(screen(), color); }

    ::testing::AssertionResult shows(const std::function<bool()>& condition) {
        if (eventually([&] { return program_->status() || condition(); }) && !program_->status()) {
            return ::testing::AssertionSuccess();
        }
        return ::testing::AssertionFailure() << "the program said: " << read_text(folder / "program.log");
    }

    void quit() {
        input({"key", "Escape"});
        ASSERT_TRUE(eventually([&] { return program_->status().has_value(); }));
        EXPECT_EQ(program_->status(), 0) << read_text(folder / "program.log");
    }

    TempDir folder;

private:
    std::string display_;
    std::optional<Background> server_;
    std::optional<Background> program_;
};

TEST_F(Window, CamerasFollowTheMouseAndKeys) {
    ASSERT_NO_FATAL_FAILURE(open({squares({green, red, blue}).write(folder / "row.gltf")}));
    const Patch home = on_screen(red);
    const auto resets = [&] {
        input({"key", "f"});
        return shows([&] { return on_screen(red) == home; });
    };

    drag("1", 300, 200);
    ASSERT_TRUE(shows([&] { return on_screen(blue).pixels > 2 * on_screen(green).pixels; })) << "orbit";
    ASSERT_TRUE(resets());
    drag("3", 300, 340);
    ASSERT_TRUE(shows([&] { return std::abs(on_screen(red).left - home.left - 40) <= 1; })) << "pan";
    ASSERT_TRUE(resets());
    input({"click", "--repeat", "2", "--delay", "1", "4"});
    ASSERT_TRUE(shows([&] { return std::abs(on_screen(red).width() - home.width() / 0.85 / 0.85) < 2; }))
        << "zoom";
    ASSERT_TRUE(resets());

    input({"key", "g"});
    drag("1", 300, 330);
    ASSERT_TRUE(shows([&] { return on_screen(red).left < home.left - 50; })) << "look to the right";
    ASSERT_TRUE(resets());
    input({"keydown", "s"});
    ASSERT_TRUE(shows([&] { return on_screen(red).width() < home.width() - 5; })) << "fly backwards";
    input({"keyup", "s"});

    input({"search", "--name", "row.gltf", "windowsize", "640", "300", "key", "f"});
    ASSERT_TRUE(shows([&] { return std::abs(on_screen(red).left + on_screen(red).right - 639) <= 1; }))
        << "resize";
    quit();
}

TEST_F(Window, FrozenCullingLastsThroughAChangeOfView) {
    const std::string compressed = folder / "row é.glb";
    ASSERT_EQ(run_cli({"run", "meshlet-dgf", "-i", squares({green, red, blue}).write(folder / "row.gltf"),
                       "-o", compressed})
                  .status,
              0);
    ASSERT_NO_FATAL_FAILURE(open({compressed}));
    const Patch home = on_screen(red);
    input({"click", "--repeat", "8", "--delay", "1", "4"});
    ASSERT_TRUE(shows([&] { return on_screen(red).width() > 3.5 * home.width(); }));
    input({"key", "c"});
    // Keys that arrive in one frame act together.
    input({"key", "3"});
    ASSERT_TRUE(shows([&] { return on_screen(red).pixels == 0; })) << "the view of normals";
    input({"key", "f", "key", "1"});
    ASSERT_TRUE(shows([&] { return on_screen(red) == home; }));
    EXPECT_EQ(on_screen(green).pixels + on_screen(blue).pixels, 0);
    input({"key", "c"});
    ASSERT_TRUE(shows([&] { return on_screen(green).pixels > 0 && on_screen(blue).pixels > 0; }));
    quit();
}

TEST_F(Window, TheSplitBetweenTwoFilesCanBeDragged) {
    ASSERT_NO_FATAL_FAILURE(
        open({squares({red}).write(folder / "a.gltf"), squares({blue}).write(folder / "b %s##.gltf")}));
    const auto splits_at = [&](int x) {
        return shows([&] { return on_screen(red).right == x - 2 && on_screen(blue).left == x + 1; });
    };
    ASSERT_TRUE(splits_at(240));
    const int left_edge = on_screen(red).left;
    drag("1", 240, 330);
    ASSERT_TRUE(splits_at(330));
    EXPECT_EQ(on_screen(red).left, left_edge) << "the camera must stay";
    quit();
}

TEST_F(Window, AnimationsPlayAndPause) {
    GltfFile file = squares({green, red, blue});
    const std::string times = std::to_string(file.floats({0, 1, 2}, 1));
    const std::string places = std::to_string(file.floats({0, 0, 0, 0.9, 0, 0, 0, 0, 0}, 3));
    file.add("/animations", R"({"channels": [{"sampler": 0, "target": {"node": 1, "path": "translation"}}],
        "samplers": [{"input": )" +
                                times + R"(, "output": )" + places + "}]}");
    ASSERT_NO_FATAL_FAILURE(open({file.write(folder / "moving.gltf")}));
    const auto moves = [&] {
        return shows([&, before = on_screen(red)] { return on_screen(red) != before; });
    };
    ASSERT_TRUE(moves());

    // Panning away and back draws frames, and shows when the pause has been seen.
    const Patch still = on_screen(green);
    const auto after_some_frames = [&] {
        drag("3", 300, 320);
        EXPECT_TRUE(shows([&] { return on_screen(green) != still; }));
        input({"key", "f"});
        EXPECT_TRUE(shows([&] { return on_screen(green) == still; }));
        return on_screen(red);
    };
    input({"key", "space"});
    const Patch paused = after_some_frames();
    EXPECT_EQ(after_some_frames(), paused);
    input({"key", "space"});
    ASSERT_TRUE(moves());
    quit();
}

TEST_F(Window, SavesAScreenshotAndQuits) {
    const Outcome outcome = run_program(on_display({viewer, squares({blue}).write(folder / "a.gltf"),
                                                    "--size=640x360", "--screenshot", folder / "shot.png"}));
    ASSERT_EQ(outcome.status, 0) << outcome.err;
    const std::string file = read_text(folder / "shot.png");
    const Image image = decode_image(std::as_bytes(std::span(file)));
    EXPECT_EQ(image.width, 640);
    EXPECT_GT(find(image, blue).pixels, 10000);
}

TEST_F(Window, GoesOnDrawingUntilAStreamedSceneIsAllThere) {
    GltfFile file;
    file.place(patch(100));
    ASSERT_EQ(run_cli({"run", "lod", "-i", file.write(folder / "a.gltf"), "-o", folder / "a.glb"}).status, 0);
    const auto right_half = [&](Words words) {
        words.insert(words.begin(), {viewer, folder / "a.glb", "--validate", "--size=640x360",
                                     "--view=levels", "--screenshot", folder / "shot.png"});
        const Outcome outcome = run_program(on_display(words));
        EXPECT_EQ(outcome.status, 0) << outcome.err;
        const std::string png = read_text(folder / "shot.png");
        std::vector<uint8_t> pixels = decode_image(std::as_bytes(std::span(png))).pixels;
        for (size_t row = 0; row < 360; ++row) {
            std::fill_n(&pixels[row * 640 * 4], 320 * 4, 0); // the panel
        }
        return pixels;
    };
    const std::vector<uint8_t> whole = right_half({});
    EXPECT_TRUE(right_half({"--pool=4"}) == whole);
    EXPECT_FALSE(right_half({"--pool=0"}) == whole);
}

TEST_F(Window, ButterfliesFly) {
    start({build_dir() / "bin" / "scenepress-butterflies", "--count=300", "--height=180", "--validate"});
    const auto changes = [&] {
        return shows([&, before = screen()] { return screen().pixels != before.pixels; });
    };
    for (int i = 0; i < 4; ++i) {
        ASSERT_TRUE(changes());
    }
}

TEST(NoDisplay, TheViewerNamesRender) {
    const TempDir folder;
    const Outcome outcome = run_program(
        {"env", "-u", "DISPLAY", "-u", "WAYLAND_DISPLAY", viewer, squares({red}).write(folder / "a.gltf")});
    EXPECT_EQ(outcome.status, 1);
    EXPECT_HOLDS(outcome.err, "no display");
    EXPECT_HOLDS(outcome.err, "scenepress-view render");
}

} // namespace
} // namespace scenepress::test
