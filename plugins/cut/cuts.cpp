#include "cuts.hpp"

#include "../common/levels.hpp"

namespace cut {

// A node that hides its mesh with a scale of 0 will most likely show it at 1.
Source::Source(const sp::PrimitiveView& primitive, double stretch)
    : primitive_(primitive), stretch_(std::isnormal(stretch) ? stretch : 1),
      parts_(sp::hierarchy_of(primitive)), sizes_(primitive.parts()) {}

std::vector<uint32_t> Source::parts_at(double world_error) const {
    return sp::hierarchy::cut(
        parts_, [&](const sp::hierarchy::Part& part) { return part.error * stretch_ > world_error; });
}

uint64_t Source::triangles_at(double world_error) const {
    return has_levels() ? sp::triangle_count(sizes_, parts_at(world_error)) : primitive_.triangle_count();
}

float Source::error_at(double world_error) const {
    return sp::hierarchy::error_of(parts_, parts_at(world_error));
}

sp::Primitive Source::cut_at(double world_error) const {
    sp::Primitive result = sp::Primitive::copy_of(primitive_);
    if (!has_levels()) {
        return result;
    }
    if (result.has(SP_CLUSTERS)) {
        result.decode();
    }
    common::keep_parts(result, parts_at(world_error));
    if (auto positions = result.find("POSITION")) {
        positions->bound += error_at(world_error);
        result.set(*positions);
    }
    return result;
}

void Source::list_errors(std::vector<double>& errors) const {
    for (const sp::hierarchy::Part& part : parts_) {
        errors.push_back(part.error * stretch_);
    }
}

uint64_t triangles_at(std::span<const Source> sources, double world_error) {
    uint64_t count = 0;
    for (const Source& source : sources) {
        count += source.triangles_at(world_error);
    }
    return count;
}

double error_for(std::span<const Source> sources, uint64_t budget, double least) {
    std::vector<double> errors{least};
    for (const Source& source : sources) {
        source.list_errors(errors);
    }
    std::erase_if(errors, [&](double error) { return error < least; });
    std::ranges::sort(errors);
    return *std::partition_point(errors.begin(), errors.end() - 1,
                                 [&](double error) { return triangles_at(sources, error) > budget; });
}

} // namespace cut
