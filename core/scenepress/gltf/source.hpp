#pragma once

#include "scenepress/gltf/storage_extensions.hpp"
#include "scenepress/io/input_files.hpp"
#include "scenepress/scene/scene.hpp"

#include <atomic>

namespace scenepress::gltf {

/// A file may call for this many bytes, and this many more for each of its own.
constexpr uint64_t free_expansion = uint64_t{256} << 20;
constexpr uint64_t max_expansion_ratio = 2048;

/// The buffer views and accessors of a file that is being read. Safe from any thread.
class Source {
public:
    /// Takes the buffers, views and accessors out of `root`, opens the first and decompresses the second.
    Source(json::object& root, const Buffer& glb_binary, InputFiles& files, StorageExtensions storage);
    /// The accessors that a scene's document still has: those of animations, skins and instances.
    explicit Source(const Scene& scene);

    const StorageExtensions& storage() const { return storage_; }
    const json::array& views() const { return views_; }
    const json::array& accessors() const { return accessors_; }
    const json::object& accessor(uint64_t index) const;
    const Buffer& view(uint64_t index) const;

    /// The rest of the view that `part` names, from its `byteOffset` on.
    Buffer bytes_of(const json::object& part) const;

    /// An accessor's elements, in a sparse buffer if it has no view. Every call gives the same buffer.
    Stream stream(uint64_t accessor, std::string name) const;

    /// Bytes that a change to the file cannot reach. Every call for the same bytes gives the same buffer.
    Buffer steady(const Buffer& bytes) const;

    /// The first buffer with these contents that it was given.
    Buffer shared(const Buffer& bytes) const;

    /// Whether another large accessor names the same elements.
    bool has_twin(size_t accessor) const { return loaded_[accessor].has_twin; }

    /// The first that does, which may be the accessor itself.
    size_t first_twin(size_t accessor) const { return loaded_[accessor].earlier_twin.value_or(accessor); }

    /// Counts bytes that the file calls for. Throws when their total passes what files of this size can
    /// plausibly hold.
    void charge(uint64_t size) const;

private:
    struct Loaded {
        std::mutex mutex;
        Buffer elements;
        std::optional<size_t> earlier_twin; ///< holds the elements
        bool has_twin = false;
    };

    void find_twins();
    Buffer load_view(const json::object& view, std::span<const Buffer> buffers) const;
    Buffer load_accessor(const json::object& accessor, const sp_format& format, uint64_t count) const;

    StorageExtensions storage_;
    json::array views_;
    json::array accessors_;
    std::vector<Buffer> view_bytes_;
    mutable std::vector<Loaded> loaded_;
    mutable std::mutex copies_mutex_;
    mutable std::map<std::pair<const std::byte*, size_t>, Buffer> copies_;
    mutable std::set<Buffer, ByContents> shared_;
    uint64_t limit_ = 0;
    mutable std::atomic<uint64_t> charged_ = 0;
};

} // namespace scenepress::gltf
