#pragma once

#include <scenepress/sdk.hpp>

#include <assimp/IOSystem.hpp>

#include <set>

namespace formats {

/// Valid UTF-8, whatever the file held.
std::string text_of(std::string_view bytes);

/// In lower case and without its dot.
std::string extension_of(std::string_view path);

/// Without its folder.
std::string name_of(const sp::Source& source);

/// Opens a file that the input refers to. Exporters often write a path of their own machine, so its ever
/// shorter tails are tried too. Empty if there is no such file; throws if there is one that may not be read.
sp::Buffer open_reference(const sp::Source& source, std::string reference);

/// Assimp's only way to files. It sees the input under its bare name, so that references stay relative.
class SourceFiles final : public Assimp::IOSystem {
public:
    explicit SourceFiles(const sp::Source& source);

    bool Exists(const char* name) const override;
    char getOsSeparator() const override { return '/'; }
    Assimp::IOStream* Open(const char* name, const char* mode) override;
    void Close(Assimp::IOStream* stream) override;

    const std::string& input_name() const { return input_name_; }
    const sp::Buffer& input() const { return input_; }
    void replace_input(sp::Buffer input) { input_ = std::move(input); }
    const std::set<std::string>& missing() const { return missing_; }
    /// Assimp goes on without a file that it cannot open, so a refusal is kept until it has finished.
    void throw_refusal() const;

private:
    sp::Buffer find(const std::string& name) const;

    sp::Source source_;
    std::string input_name_;
    sp::Buffer input_;
    std::set<std::string> missing_;
    mutable std::exception_ptr refusal_;
};

} // namespace formats
