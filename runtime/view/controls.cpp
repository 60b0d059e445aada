#include "controls.hpp"

#include "scenepress/runtime/pipeline.hpp"

#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>
#include <glm/gtc/color_space.hpp>
#include <imgui_impl_glfw.h>
#include <imgui_impl_vulkan.h>

namespace scenepress::view {
namespace {

using namespace runtime;

constexpr ImGuiWindowFlags fixed_window = ImGuiWindowFlags_NoMove | ImGuiWindowFlags_AlwaysAutoResize;
constexpr float slowest = 0.001F;
constexpr float fastest = 10;

void set_style(float scale) {
    ImGuiStyle& style = ImGui::GetStyle();
    style.FontSizeBase = 15;
    style.FontScaleDpi = scale;
    style.WindowRounding = style.FrameRounding = style.GrabRounding = 3;
    style.ScaleAllSizes(scale);
    // The canvas encodes sRGB itself.
    for (ImVec4& color : style.Colors) {
        const glm::vec3 linear = glm::convertSRGBToLinear(glm::vec3(color.x, color.y, color.z));
        color = {linear.r, linear.g, linear.b, color.w};
    }
    style.Colors[ImGuiCol_WindowBg].w = 0.97F;
}

/// 1234567 becomes "1.23 M".
std::string with_prefix(uint64_t count, const char* unit = "") {
    constexpr std::array prefixes{"", "k", "M", "G", "T", "P", "E"};
    auto value = static_cast<double>(count);
    size_t prefix = 0;
    for (; value >= 999.5; ++prefix) {
        value /= 1000;
    }
    std::array<char, 32> text{};
    std::snprintf(text.data(), text.size(), "%.3g %s%s", value, prefixes[prefix], unit);
    return text.data();
}

void advance(Settings& settings, std::span<const Animation> animations) {
    Moment& moment = settings.moment;
    if (settings.playing && moment.animation && animations[*moment.animation].duration > 0) {
        moment.seconds =
            std::fmod(moment.seconds + ImGui::GetIO().DeltaTime, animations[*moment.animation].duration);
    }
}

void read_shortcuts(Settings& settings, const Window& window) {
    const auto pressed = [](int key) { return ImGui::IsKeyPressed(static_cast<ImGuiKey>(key), false); };
    settings.flying ^= pressed(ImGuiKey_G);
    settings.culling.frozen ^= pressed(ImGuiKey_C);
    settings.playing ^= pressed(ImGuiKey_Space);
    settings.show_panel ^= pressed(ImGuiKey_H);
    if (pressed(ImGuiKey_F)) {
        settings.navigator = settings.home;
    }
    for (int i = 0; i < std::ssize(debug_view_names); ++i) {
        settings.view = pressed(ImGuiKey_1 + i) ? static_cast<DebugView>(i) : settings.view;
    }
    if (pressed(ImGuiKey_Escape)) {
        glfwSetWindowShouldClose(window.handle(), GLFW_TRUE);
    }
}

void read_movement(Settings& settings) {
    const auto axis = [](ImGuiKey less, ImGuiKey more) {
        return static_cast<int>(ImGui::IsKeyDown(more)) - static_cast<int>(ImGui::IsKeyDown(less));
    };
    const glm::dvec3 direction(axis(ImGuiKey_A, ImGuiKey_D), axis(ImGuiKey_Q, ImGuiKey_E),
                               axis(ImGuiKey_S, ImGuiKey_W));
    // The first frame after a rest is as long as the rest was.
    const double seconds = std::min(ImGui::GetIO().DeltaTime, 0.1F);
    settings.navigator.fly(direction * (seconds * settings.speed * (ImGui::GetIO().KeyShift ? 4 : 1)));
}

void read_mouse(Settings& settings) {
    const ImGuiIO& io = ImGui::GetIO();
    if (const glm::dvec2 pixels(io.MouseDelta.x, io.MouseDelta.y); pixels != glm::dvec2(0)) {
        // A drag's last movement can come in one frame with its release.
        const auto dragging = [&](ImGuiMouseButton button) {
            const bool held = ImGui::IsMouseDown(button) || ImGui::IsMouseReleased(button);
            return held && !ImGui::IsMouseClicked(button) && !io.MouseDownOwned[button];
        };
        const glm::dvec2 drag = pixels / static_cast<double>(io.DisplaySize.y);
        if (dragging(ImGuiMouseButton_Left)) {
            settings.flying ? settings.navigator.look(drag) : settings.navigator.orbit(drag);
        } else if (dragging(ImGuiMouseButton_Right) || dragging(ImGuiMouseButton_Middle)) {
            settings.navigator.pan(drag);
        }
    }
    if (settings.flying) {
        settings.speed = std::clamp(settings.speed * std::pow(1.25F, io.MouseWheel), slowest, fastest);
    } else if (io.MouseWheel != 0) {
        settings.navigator.zoom(io.MouseWheel);
    }
}

void show_statistics(std::span<const Readout> files) {
    if (!ImGui::BeginTable("statistics", 1 + static_cast<int>(files.size()),
                           ImGuiTableFlags_SizingFixedFit)) {
        return;
    }
    const auto row = [&](const char* label, const auto& show) {
        ImGui::TableNextColumn();
        ImGui::TextUnformatted(label);
        for (const Readout& file : files) {
            ImGui::TableNextColumn();
            show(file);
        }
    };
    // Padded, so that the panel keeps its width as the figures change.
    const auto amount = [](uint64_t count, const char* unit = "") {
        ImGui::Text("%-8s", with_prefix(count, unit).c_str());
    };
    if (files.size() > 1) {
        row("", [&](const Readout& file) { ImGui::TextDisabled(&file == files.data() ? "left" : "right"); });
    }
    row("Geometry", [&](const Readout& file) { amount(file.geometry_bytes, "B"); });
    if (std::ranges::any_of(files, [](const Readout& file) { return file.streaming.has_value(); })) {
        row("  resident",
            [&](const Readout& file) { amount(file.streaming ? file.streaming->resident_bytes : 0, "B"); });
        row("  pool",
            [&](const Readout& file) { amount(file.streaming ? file.streaming->pool_bytes : 0, "B"); });
    }
    row("Textures", [&](const Readout& file) { amount(file.texture_bytes, "B"); });
    row("Triangles", [&](const Readout& file) { amount(file.triangles); });
    row("  drawn", [&](const Readout& file) { amount(file.counts.triangles); });
    row("GPU time", [](const Readout& file) { ImGui::Text("%.3g ms", file.milliseconds); });
    ImGui::EndTable();
}

void show_view(Settings& settings) {
    ImGui::SeparatorText("View");
    auto view = static_cast<int>(settings.view);
    ImGui::Combo("1-7", &view, debug_view_names.data(), debug_view_names.size());
    settings.view = static_cast<DebugView>(view);
    ImGui::Checkbox("Fly (G)", &settings.flying);
    ImGui::SameLine();
    if (ImGui::Button("Reset (F)")) {
        settings.navigator = settings.home;
    }
    if (settings.flying) {
        ImGui::SliderFloat("Speed", &settings.speed, slowest, fastest, "%.3f",
                           ImGuiSliderFlags_Logarithmic | ImGuiSliderFlags_AlwaysClamp);
    }
    ImGui::TextDisabled(settings.flying ? "Drag to look, WASD QE to move" : "Drag to orbit, wheel to zoom");
}

void show_culling(Culling& culling) {
    ImGui::SeparatorText("Culling");
    ImGui::Checkbox("View", &culling.view);
    ImGui::SameLine();
    ImGui::BeginDisabled(!culling.view);
    ImGui::Checkbox("Occlusion", &culling.occlusion);
    ImGui::EndDisabled();
    ImGui::Checkbox("Freeze (C)", &culling.frozen);
}

void show_levels(float& pixel_error, std::span<const Readout> files) {
    ImGui::SeparatorText("Levels of detail");
    ImGui::SliderFloat("Pixels", &pixel_error, 0, 64, "%.2f", ImGuiSliderFlags_Logarithmic);
    pixel_error = std::max(0.0F, pixel_error);
    if (std::ranges::any_of(files, &Readout::has_overflowed)) {
        ImGui::TextDisabled("Too many parts: some are left out");
    } else if (std::ranges::any_of(
                   files, [](const Readout& file) { return file.streaming && file.streaming->is_short; })) {
        ImGui::TextDisabled("The pool is too small for this");
    }
}

void show_animations(Settings& settings, std::span<const Animation> animations) {
    ImGui::SeparatorText("Animation");
    Moment& moment = settings.moment;
    const auto label = [&](size_t index) { return std::to_string(index) + " " + animations[index].name; };
    if (ImGui::BeginCombo("##animation", moment.animation ? label(*moment.animation).c_str() : "none")) {
        if (ImGui::Selectable("none", !moment.animation)) {
            moment = {};
        }
        for (size_t i = 0; i < animations.size(); ++i) {
            if (ImGui::Selectable(label(i).c_str(), moment.animation == i)) {
                moment = {i, 0};
            }
        }
        ImGui::EndCombo();
    }
    if (moment.animation) {
        const double start = 0;
        if (ImGui::SliderScalar("##time", ImGuiDataType_Double, &moment.seconds, &start,
                                &animations[*moment.animation].duration, "%.2f s",
                                ImGuiSliderFlags_AlwaysClamp)) {
            settings.playing = false;
        }
        ImGui::Checkbox("Play (Space)", &settings.playing);
    }
}

void show_split(float& split, std::span<const Readout> files) {
    const ImVec2 size = ImGui::GetIO().DisplaySize;
    const float reach = ImGui::GetFontSize() / 2;
    ImGui::SetNextWindowPos({split * size.x - reach, 0});
    ImGui::SetNextWindowSize({2 * reach, size.y});
    ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {0, 0});
    ImGui::PushStyleVar(ImGuiStyleVar_WindowMinSize, {1, 1});
    ImGui::Begin("split", nullptr,
                 ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoBackground | ImGuiWindowFlags_NoMove |
                     ImGuiWindowFlags_NoBringToFrontOnFocus);
    ImGui::InvisibleButton("handle", {2 * reach, std::max(size.y, 1.0F)});
    if (ImGui::IsItemHovered() || ImGui::IsItemActive()) {
        ImGui::SetMouseCursor(ImGuiMouseCursor_ResizeEW);
    }
    if ((ImGui::IsItemActive() || ImGui::IsItemDeactivated()) && ImGui::IsMousePosValid()) {
        split = std::clamp(ImGui::GetMousePos().x / size.x, 0.0F, 1.0F);
    }
    ImGui::End();
    ImGui::PopStyleVar(2);

    ImDrawList& list = *ImGui::GetBackgroundDrawList();
    const float x = std::round(split * size.x);
    list.AddRectFilled({x - 1, 0}, {x + 1, size.y}, IM_COL32_WHITE);
    list.AddCircleFilled({x, size.y / 2}, reach, IM_COL32_WHITE);
    for (const Readout& file : files) {
        const ImVec2 text = ImGui::CalcTextSize(file.name.c_str());
        const ImVec2 at(&file == files.data() ? x - 2 * reach - text.x : x + 2 * reach, size.y - 4 * reach);
        list.AddRectFilled({at.x - reach, at.y - 2}, {at.x + text.x + reach, at.y + text.y + 2},
                           ImGui::GetColorU32(ImGuiCol_WindowBg), 3);
        list.AddText(at, IM_COL32_WHITE, file.name.c_str());
    }
}

} // namespace

Controls::Controls(const Device& device, const Window& window)
    : window_(window), device_name_(device.name()) {
    ImGui::CreateContext();
    ImGui::GetIO().IniFilename = nullptr;
    ImGui_ImplGlfw_InitForVulkan(window.handle(), true);
    set_style(ImGui_ImplGlfw_GetContentScaleForWindow(window.handle()));

    static constexpr VkFormat format = VK_FORMAT_R8G8B8A8_SRGB;
    const Gpu& gpu = device.gpu();
    ImGui_ImplVulkan_InitInfo info{
        .ApiVersion = VK_API_VERSION_1_3,
        .Instance = gpu.instance,
        .PhysicalDevice = gpu.physical_device,
        .Device = gpu.device,
        .QueueFamily = gpu.queue_family,
        .Queue = gpu.queue,
        .DescriptorPoolSize = 16,
        .MinImageCount = 2,
        .ImageCount = 2,
        .UseDynamicRendering = true,
        .CheckVkResultFn = [](VkResult result) { check(result, "draw the panel"); }};
    info.PipelineInfoMain.PipelineRenderingCreateInfo = {.sType =
                                                             VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO,
                                                         .colorAttachmentCount = 1,
                                                         .pColorAttachmentFormats = &format};
    ImGui_ImplVulkan_Init(&info);
}

Controls::~Controls() {
    ImGui_ImplVulkan_Shutdown();
    ImGui_ImplGlfw_Shutdown();
    ImGui::DestroyContext();
}

bool Controls::update(Settings& settings, std::span<const Readout> files,
                      std::span<const Animation> animations) const {
    ImGui_ImplVulkan_NewFrame();
    ImGui_ImplGlfw_NewFrame();
    ImGui::NewFrame();
    const ImGuiIO& io = ImGui::GetIO();
    bool busy = io.MouseDelta.x != 0 || io.MouseDelta.y != 0 || io.MouseWheel != 0;
    for (int key = ImGuiKey_NamedKey_BEGIN; key < ImGuiKey_NamedKey_END; ++key) {
        busy |= ImGui::IsKeyDown(static_cast<ImGuiKey>(key)); // mouse buttons are keys too
    }
    advance(settings, animations);
    if (!io.WantTextInput) {
        read_shortcuts(settings, window_);
        read_movement(settings);
    }
    if (!io.WantCaptureMouse) {
        read_mouse(settings);
    }
    if (files.size() > 1) {
        show_split(settings.split, files);
    }
    if (settings.show_panel) {
        ImGui::SetNextWindowPos({8, 8});
        if (ImGui::Begin("scenepress (H hides)", nullptr, fixed_window)) {
            ImGui::PushItemWidth(ImGui::GetFontSize() * 11);
            ImGui::PushTextWrapPos(ImGui::GetFontSize() * 16);
            ImGui::TextDisabled("%s", device_name_.c_str());
            ImGui::PopTextWrapPos();
            show_statistics(files);
            show_view(settings);
            show_culling(settings.culling);
            if (std::ranges::any_of(files, &Readout::has_levels)) {
                show_levels(settings.pixel_error, files);
            }
            if (!animations.empty()) {
                show_animations(settings, animations);
            }
            ImGui::PopItemWidth();
        }
        ImGui::End();
    }
    ImGui::Render();
    return busy || (settings.playing && settings.moment.animation);
}

void Controls::record(VkCommandBuffer commands, const Canvas& canvas) const {
    barrier(commands);
    begin_rendering(commands, canvas.size(), std::array{attachment(canvas.image().view)});
    ImGui_ImplVulkan_RenderDrawData(ImGui::GetDrawData(), commands);
    vkCmdEndRendering(commands);
}

} // namespace scenepress::view
