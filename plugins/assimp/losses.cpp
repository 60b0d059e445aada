#include "losses.hpp"

#include "files.hpp"

#include <assimp/DefaultLogger.hpp>
#include <assimp/NullLogger.hpp>

#include <sstream>

namespace formats {
namespace {

thread_local WarningNotes* listener = nullptr;

/// Assimp has one logger for the whole process.
class Forwarder final : public Assimp::NullLogger {
    void OnWarn(const char* message) override {
        if (listener) {
            listener->add(message);
        }
    }
    void OnError(const char* message) override { OnWarn(message); }
};

} // namespace

WarningNotes::WarningNotes(const sp::Call& call) : call_(call), outer_(listener) {
    [[maybe_unused]] static const bool installed = (Assimp::DefaultLogger::set(new Forwarder), true);
    listener = this;
}

WarningNotes::~WarningNotes() {
    listener = outer_;
}

void WarningNotes::add(const char* warning) {
    constexpr size_t most_shown = 8;
    if (shown_.size() < most_shown) {
        shown_.emplace(warning);
    }
    call_.note(shown_.contains(warning) ? "from Assimp: " + text_of(warning) : "more warnings from Assimp");
}

void note_unread_ply_properties(const sp::Call& call, std::string_view file) {
    constexpr std::string_view read_of_vertices =
        " x y z nx ny nz red green blue alpha r g b diffuse_red diffuse_green diffuse_blue diffuse_alpha u v "
        "s t tx ty texture_u texture_v ";
    constexpr std::string_view read_of_faces = " vertex_index vertex_indices texcoord ";
    std::istringstream header{std::string(file.substr(0, file.find("end_header")))};
    std::string element;
    for (std::string line; std::getline(header, line);) {
        std::istringstream words(line);
        std::string keyword;
        std::string name;
        words >> keyword;
        if (keyword == "element") {
            words >> element;
        } else if (keyword == "property" && element != "material") {
            for (std::string word; words >> word;) {
                name = word;
            }
            const std::string_view read = element == "vertex" ? read_of_vertices : read_of_faces;
            call.note(text_of(element).append(" property left out: ").append(text_of(name)),
                      read.find(' ' + name + ' ') == std::string_view::npos);
        }
    }
}

} // namespace formats
