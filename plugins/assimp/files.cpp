#include "files.hpp"

#include <assimp/MemoryIOWrapper.h>
#include <boost/nowide/utf/convert.hpp>

#include <array>
#include <filesystem>

namespace formats {
namespace {

std::filesystem::path to_path(std::string_view text) {
    return std::u8string(text.begin(), text.end());
}

class BufferStream final : public Assimp::MemoryIOStream {
public:
    explicit BufferStream(const sp::Buffer& file)
        : MemoryIOStream(file.as<uint8_t>().data(), file.size()), file_(file) {}

    size_t Read(void* target, size_t size, size_t count) override {
        return size ? MemoryIOStream::Read(target, size, count) : 0;
    }

private:
    sp::Buffer file_;
};

/// Assimp's readers of these text formats know no byte order marks, or only some.
sp::Buffer as_utf8(const sp::Buffer& file, std::string_view name) {
    constexpr std::array<std::string_view, 8> texts{"ac", "ase", "dxf", "mtl", "obj", "off", "ply", "stl"};
    const std::string_view bytes = file.text();
    if (std::ranges::count(texts, extension_of(name)) == 0) {
        return file;
    }
    const bool big_endian = bytes.starts_with("\xFE\xFF");
    if (!big_endian && !bytes.starts_with("\xFF\xFE")) {
        return bytes.starts_with("\xEF\xBB\xBF") ? file.slice(3, file.size() - 3) : file;
    }
    std::u16string units;
    for (size_t i = 2; i + 1 < bytes.size(); i += 2) {
        units += static_cast<char16_t>(static_cast<uint8_t>(bytes[i + big_endian]) |
                                       static_cast<uint8_t>(bytes[i + !big_endian]) << 8);
    }
    return sp::Buffer::copy_of(
        boost::nowide::utf::convert_string<char>(units.data(), units.data() + units.size()));
}

} // namespace

std::string text_of(std::string_view bytes) {
    return boost::nowide::utf::convert_string<char>(bytes.data(), bytes.data() + bytes.size());
}

std::string extension_of(std::string_view path) {
    std::string extension(path.substr(path.find_last_of('.') + 1));
    std::ranges::transform(extension, extension.begin(), [](unsigned char c) { return std::tolower(c); });
    return extension;
}

sp::Buffer open_reference(const sp::Source& source, std::string reference) {
    std::ranges::replace(reference, '\\', '/');
    reference.erase(reference.find_last_not_of(" \t\"") + 1);
    reference.erase(0, reference.find_first_not_of(" \t\""));
    std::exception_ptr refusal;
    for (size_t start = 0;;) {
        const std::string tail = reference.substr(start);
        try {
            return source.open(tail);
        } catch (const sp::Error&) {
            std::error_code ignored;
            if (!refusal && !tail.starts_with("//") &&
                is_regular_file(to_path(source.path()).parent_path() / to_path(tail), ignored)) {
                refusal = std::current_exception();
            }
        }
        const size_t slash = reference.find('/', start);
        if (slash == std::string::npos) {
            break;
        }
        start = slash + 1;
    }
    if (refusal) {
        std::rethrow_exception(refusal);
    }
    return {};
}

std::string name_of(const sp::Source& source) {
    const std::u8string name = to_path(source.path()).filename().u8string();
    return {name.begin(), name.end()};
}

SourceFiles::SourceFiles(const sp::Source& source)
    : source_(source), input_name_(name_of(source)), input_(as_utf8(source.open(), input_name_)) {}

sp::Buffer SourceFiles::find(const std::string& name) const {
    if (name == input_name_) {
        return input_;
    }
    try {
        return as_utf8(open_reference(source_, name), name);
    } catch (const sp::Error&) {
        refusal_ = std::current_exception();
        return {};
    }
}

bool SourceFiles::Exists(const char* name) const {
    return static_cast<bool>(find(name));
}

Assimp::IOStream* SourceFiles::Open(const char* name, const char*) {
    const sp::Buffer file = find(name);
    if (!file) {
        missing_.emplace(name);
        return nullptr;
    }
    return new BufferStream(file);
}

void SourceFiles::Close(Assimp::IOStream* stream) {
    delete stream;
}

void SourceFiles::throw_refusal() const {
    if (refusal_) {
        std::rethrow_exception(refusal_);
    }
}

} // namespace formats
