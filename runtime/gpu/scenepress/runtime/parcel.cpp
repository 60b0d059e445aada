#include "scenepress/runtime/parcel.hpp"

#include "scenepress/scene/error.hpp"
#include "scenepress/scene/parallel.hpp"

#include <cstring>

namespace scenepress::runtime {
namespace {

/// See SP_PADDED.
constexpr size_t readable_after = 16;
/// More than a group has, so that only roots are read on several threads.
constexpr size_t parts_per_task = 16;

struct ReadPart {
    GpuPrimitive description;
    std::vector<Buffer> buffers;
};

ReadPart read_part(const PartSource& source, const GpuPrimitive& model, size_t number) {
    const sp_part& counts = source.parts.as<sp_part>()[number];
    ReadPart part;
    if (counts.cluster_count == 0) {
        return part;
    }
    part.buffers = describe_streams(source.read(number), part.description);
    part.description.form.cluster_features = model.form.cluster_features;
    const sp_cluster_layout& layout = part.description.clusters;
    if (part.description.form != model.form || layout.clusters != counts.cluster_count ||
        layout.max_vertices > source.layout.max_vertices ||
        layout.max_triangles > source.layout.max_triangles) {
        throw Error("part " + std::to_string(number) + " is unlike the primitive that it belongs to");
    }
    return part;
}

size_t aligned(size_t size) {
    return divide_up(size, Parcel::alignment) * Parcel::alignment;
}

} // namespace

Parcel::Parcel(const PartSource& source, const GpuPrimitive& model, uint32_t first, uint32_t end)
    : first_part_(first) {
    std::vector<ReadPart> parts(end - first);
    parallel_for(parts.size(), parts_per_task, [&](size_t begin, size_t stop) {
        for (size_t i = begin; i < stop; ++i) {
            parts[i] = read_part(source, model, first + i);
        }
    });
    for (const ReadPart& part : parts) {
        offsets_.push_back(record_count_ * sizeof(SpStream));
        record_count_ += part.buffers.size();
    }
    // The last record comes twice, as in `upload_records`.
    record_count_ += record_count_ > 0 ? 1 : 0;
    std::vector<SpStream> records;
    std::map<Buffer::Identity, size_t> places;
    bytes_.resize(record_count_ * sizeof(SpStream));
    for (const ReadPart& part : parts) {
        for (size_t i = 0; i < part.buffers.size(); ++i) {
            const std::span<const std::byte> bytes = part.buffers[i].bytes();
            const auto [place, is_new] = places.try_emplace(part.buffers[i].identity());
            if (is_new && !bytes.empty()) {
                bytes_.resize(place->second = aligned(bytes_.size()));
                bytes_.insert(bytes_.end(), bytes.begin(), bytes.end());
            }
            records.emplace_back(part.description.records[i]).data = place->second;
        }
    }
    bytes_.resize(aligned(bytes_.size() + readable_after));
    if (!records.empty()) {
        records.push_back(records.back());
        std::memcpy(bytes_.data(), records.data(), records.size() * sizeof(SpStream));
    }
}

std::span<const std::byte> Parcel::place_at(VkDeviceAddress address) {
    for (size_t i = 0; i < record_count_; ++i) {
        SpStream record;
        std::memcpy(&record, &bytes_[i * sizeof(record)], sizeof(record));
        record.data += address;
        std::memcpy(&bytes_[i * sizeof(record)], &record, sizeof(record));
    }
    return bytes_;
}

} // namespace scenepress::runtime
