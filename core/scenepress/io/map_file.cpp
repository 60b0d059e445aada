#include "scenepress/io/input_files.hpp"
#include "scenepress/io/utf8.hpp"
#include "scenepress/scene/error.hpp"

#include <boost/interprocess/file_mapping.hpp>
#include <boost/interprocess/mapped_region.hpp>

#include <fstream>

namespace scenepress {

namespace fs = std::filesystem;
namespace ipc = boost::interprocess;

Buffer map_file(const fs::path& path) {
    const auto failure = [&](const std::string& cause) { return Error(to_text(path) + ": " + cause); };
    std::error_code error;
    const fs::file_status status = fs::status(path, error);
    if (status.type() == fs::file_type::not_found) {
        throw failure("no such file");
    }
    if (error) {
        throw failure(error.message());
    }
    if (!fs::is_regular_file(status)) {
        throw failure(fs::is_directory(status) ? "is a folder, not a file" : "is not a regular file");
    }
    // A process may have only some 65,000 mappings, and a scene may have more small files than that.
    constexpr uintmax_t smallest_mapped = 1 << 15;
    if (const uintmax_t size = fs::file_size(path, error); size < smallest_mapped) {
        const Array<char> bytes(size);
        if (errno = EIO; !std::ifstream(path, std::ios::binary).read(bytes.data(), std::ssize(bytes))) {
            throw failure("cannot be read: " + std::generic_category().message(errno));
        }
        return bytes.buffer();
    }
    try {
        const ipc::file_mapping file(path.c_str(), ipc::read_only);
        const auto region = std::make_shared<const ipc::mapped_region>(file, ipc::read_only);
        return {region, {static_cast<const std::byte*>(region->get_address()), region->get_size()}};
    } catch (const ipc::interprocess_exception& cause) {
        throw failure(std::string("cannot be read: ") + cause.what());
    }
}

} // namespace scenepress
