#include "files.hpp"

#include "text_files.hpp"

#include <assimp/MemoryIOWrapper.h>
#include <boost/nowide/utf/convert.hpp>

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

} // namespace

std::string text_of(std::string_view bytes) {
    return boost::nowide::utf::convert_string<char>(bytes.data(), bytes.data() + bytes.size());
}

std::string extension_of(std::string_view path) {
    return lower_case(path.substr(path.find_last_of('.') + 1));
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
    : source_(source), input_name_(name_of(source)),
      input_(in_plain_form(source.open(), extension_of(input_name_))) {}

sp::Buffer SourceFiles::find(const std::string& name) const {
    if (name == input_name_) {
        return input_;
    }
    try {
        return in_plain_form(open_reference(source_, name), extension_of(name));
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
