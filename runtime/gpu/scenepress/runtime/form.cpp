#include "scenepress/runtime/form.hpp"

#include "scenepress/runtime/records.hpp"
#include "scenepress/scene/clusters.hpp"
#include "scenepress/scene/error.hpp"

#include <array>
#include <set>

namespace scenepress::runtime {
namespace {

/// Writes the body of SP_READ_ATTRIBUTES, and collects the types that it calls.
class Reader {
public:
    Reader(const Form& form, const AttributeUse& use) : form_(form) {
        for (const AttributeForm& attribute : form.attributes) {
            steps_.push_back({.use = use ? use(attribute) : ""});
        }
        for (size_t i = 0; i < steps_.size(); ++i) {
            if (const char* base = form.attributes[i].type->base; base && !steps_[i].use.empty()) {
                steps_[i].base = form.find(base) - form.attributes.data();
                steps_[*steps_[i].base].is_base = true;
            }
        }
        while (!steps_.empty() && !steps_.back().wanted()) {
            steps_.pop_back();
        }
        write();
    }

    const std::string& body() const { return body_; }
    const std::map<std::string_view, const char*>& sources() const { return sources_; }
    /// How many attributes the body reads or skips in a storage type's records.
    size_t stored_attributes() const { return form_.storage ? steps_.size() : 0; }

private:
    struct Step {
        std::string use;
        std::optional<size_t> base;
        bool is_base = false;

        bool wanted() const { return !use.empty() || is_base; }
        bool operator==(const Step&) const = default;
    };

    static std::string stream(size_t attribute) {
        return std::to_string(attribute + SP_FIRST_ATTRIBUTE) + "u";
    }

    void line(const std::string& text) { body_ += " \\\n    " + text; }

    /// The compiler learns which fields are unused and which are single bits, so that their code goes. Making
    /// the other widths constant too doubles the registers of NVIDIA's mesh shaders, and slows them by a
    /// fifth.
    std::string widths(size_t index) const {
        const AttributeForm& attribute = form_.attributes[index];
        std::string text = "uvec4(";
        for (uint32_t i = 0; i < SP_MAX_FIELDS; ++i) {
            text += i >= attribute.fields ? "0u"
                    : (attribute.flag_fields >> i & 1) != 0
                        ? "1u"
                        : "max(streams.at[stream].widths[" + std::to_string(i) + "], 2u)";
            text += i + 1 < SP_MAX_FIELDS ? ", " : ")";
        }
        return text;
    }

    std::string fields(size_t index) const {
        return (form_.storage ? "SP_STORED_FIELDS(" : "sp_stream_fields(streams, stream, at.element, ") +
               widths(index) + ")";
    }

    std::string value(size_t index, const std::string& from, const std::string& base) {
        const AttributeForm& attribute = form_.attributes[index];
        if (attribute.floats) {
            return "sp_stream_floats(streams, stream, at.element, " + std::to_string(attribute.components) +
                   "u)";
        }
        sources_[attribute.type->id] = attribute.type->glsl;
        return std::string(attribute.type->glsl_name) + "(" + from + ", streams.at[stream].params, " + base +
               ")";
    }

    /// Morph targets come in long runs of like streams, which become one loop.
    size_t end_of_run(size_t first) const {
        const auto traits = [&](size_t i) {
            const AttributeForm& attribute = form_.attributes[i];
            return std::tuple(attribute.type, attribute.fields, attribute.components, attribute.floats,
                              attribute.flag_fields, steps_[i]);
        };
        size_t end = first + 1;
        while (end < steps_.size() && !steps_[first].base && !steps_[first].is_base &&
               traits(end) == traits(first)) {
            ++end;
        }
        return end;
    }

    void write_run(size_t first, size_t end) {
        const Step& step = steps_[first];
        const std::string name = std::to_string(first);
        std::string work = fields(first) + ";";
        if (step.base) {
            line("uvec4 fields" + name + ";");
            work = "fields" + name + " = " + work;
        } else if (step.is_base) {
            line("vec4 base" + name + ";");
            work = "vec4 value = base" + name + " = " + value(first, fields(first), "vec4(0.0)") + "; " +
                   step.use;
        } else if (step.wanted()) {
            work = "vec4 value = " + value(first, fields(first), "vec4(0.0)") + "; " + step.use;
        } else if (form_.storage) {
            work = "SP_SKIP_FIELDS(" + widths(first) + ");";
        } else {
            return;
        }
        line(end == first + 1 ? "{ const uint stream = " + stream(first) + "; " + work + " }"
                              : "for (uint stream = " + stream(first) + "; stream < " + stream(end) +
                                    "; ++stream) { " + work + " }");
    }

    void write() {
        line("uint cursor = 0u;");
        for (size_t first = 0; first < steps_.size(); first = end_of_run(first)) {
            write_run(first, end_of_run(first));
        }
        // A base may come later than the attribute that needs it.
        for (size_t i = 0; i < steps_.size(); ++i) {
            if (const auto base = steps_[i].base) {
                line("{ const uint stream = " + stream(i) + "; vec4 value = " +
                     value(i, "fields" + std::to_string(i), "base" + std::to_string(*base)) + "; " +
                     steps_[i].use + " }");
            }
        }
        if (stored_attributes() > 0) {
            sources_[form_.storage->id] = form_.storage->glsl;
        }
    }

    const Form& form_;
    std::vector<Step> steps_;
    std::string body_;
    std::map<std::string_view, const char*> sources_;
};

uint32_t flag_fields_of(const sp_layout& layout) {
    uint32_t fields = 0;
    for (uint32_t i = 0; i < layout.field_count; ++i) {
        fields |= layout.fields[i].width == 1 ? 1U << i : 0;
    }
    return fields;
}

/// Defines `alias` + suffix as `name` + suffix, for each suffix.
std::string aliases(const char* alias, const std::string& name, std::initializer_list<const char*> suffixes) {
    std::string text;
    for (const char* suffix : suffixes) {
        text.append("#define ").append(alias).append(suffix).append(" ").append(name).append(suffix) += '\n';
    }
    return text;
}

std::string if_defined(const std::string& macro, const std::string& lines) {
    return "#ifdef " + macro + "\n" + lines + "#endif\n";
}

std::string cluster_names(const std::string& name) {
    return aliases("sp_type", name, {"_cluster", "_bounds", "_vertex", "_triangle"}) +
           if_defined(name + "_cooperative", aliases("sp_type", name, {"_lane_triangle"}));
}

/// See storage.glsl.
std::string storage_names(const std::string& name, size_t attributes) {
    return "#define SP_STORED_ATTRIBUTES " + std::to_string(attributes) + "u\n" +
           aliases("sp_storage", name, {""}) +
           if_defined(name + "_takes_params", "#define sp_storage_takes_params\n") +
           if_defined(name + "_cooperative",
                      aliases("sp_storage", name, {"_header", "_lane_header", "_lane_fields"}));
}

} // namespace

const AttributeForm* Form::find(std::string_view name) const {
    const auto found = std::ranges::find(attributes, name, &AttributeForm::name);
    return found == attributes.end() ? nullptr : &*found;
}

std::strong_ordering Form::operator<=>(const Form& other) const {
    using Key =
        std::tuple<std::string_view, bool, uint32_t, std::string_view, const std::vector<AttributeForm>&>;
    const auto key = [](const Form& form) {
        return Key(form.clusters ? form.clusters->id : "", form.cluster_positions, form.cluster_features,
                   form.storage ? form.storage->id : "", form.attributes);
    };
    return key(*this) <=> key(other);
}

Form form_of(const Primitive& primitive) {
    Form form;
    for (const Stream& stream : primitive.streams()) {
        if (stream.name == SP_CLUSTERS) {
            form.clusters = &primitive.types().cluster(stream.type);
            form.cluster_positions = primitive.cluster_layout()->has_positions != 0;
            if (form.clusters->features) {
                form.cluster_features = form.clusters->features(&stream.params, bytes_of(stream.buffer));
            }
        } else if (stream.name == SP_PACKED) {
            form.storage = &primitive.types().storage(stream.type);
        } else if (const sp_layout layout = primitive.layout(stream);
                   stream.is_attribute() && layout.field_count > 0) {
            form.attributes.push_back(
                {stream.name, &primitive.types().attribute(stream.type), layout.field_count,
                 layout.format.components,
                 stream.is_plain() && stream.buffer && layout.format.component_type == SP_FLOAT,
                 flag_fields_of(layout)});
        }
    }
    return form;
}

std::optional<Morph> morph_of(std::string_view attribute) {
    constexpr std::array<std::string_view, 3> moved{"POSITION", "NORMAL", "TANGENT"};
    const auto name = sp::parse_morph_name(attribute);
    const auto* found = name ? std::ranges::find(moved, name->attribute) : moved.end();
    if (found == moved.end() || name->target > UINT16_MAX) {
        return std::nullopt;
    }
    return Morph{name->target, static_cast<uint32_t>(found - moved.begin())};
}

ShaderSource decoding_shader(VkShaderStageFlagBits stage, std::string main, const Form& form,
                             const AttributeUse& use) {
    const Reader reader(form, use);
    auto sources = reader.sources();
    if (form.clusters) {
        sources[form.clusters->id] = form.clusters->glsl;
    }
    std::string text;
    std::set<std::string_view> written;
    for (const auto& [id, glsl] : sources) {
        if (!glsl) {
            throw Error("the accessor type " + std::string(id) + " has no GLSL decoder");
        }
        if (written.insert(glsl).second) {
            text.append(glsl) += '\n';
        }
    }
    if (form.clusters) {
        text += cluster_names(form.clusters->glsl_name);
    }
    if (reader.stored_attributes() > 0) {
        text += storage_names(form.storage->glsl_name, reader.stored_attributes());
    }
    text += "#define SP_READ_ATTRIBUTES" + reader.body() + "\n";
    return {stage,
            std::move(main),
            {{"SP_CLUSTERED", form.clusters != nullptr},
             {"SP_CLUSTER_POSITIONS", form.cluster_positions},
             {"SP_CLUSTER_FEATURES", form.cluster_features}},
            {{"decoders.glsl", text}}};
}

} // namespace scenepress::runtime
