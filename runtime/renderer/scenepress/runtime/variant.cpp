#include "scenepress/runtime/variant.hpp"

#include <bit>

namespace scenepress::runtime {
namespace {

/// Fewer instances than this are not worth a pipeline of their own.
constexpr uint32_t swarm_size = 256;
/// The instances that share one decoding of their cluster.
constexpr uint32_t swarm_rounds = 2;

uint32_t count_joint_sets(const Form& form) {
    uint32_t sets = 0;
    while (form.find("JOINTS_" + std::to_string(sets)) && form.find("WEIGHTS_" + std::to_string(sets))) {
        ++sets;
    }
    return sets;
}

/// See sp_corner.
std::string use_of(const AttributeForm& attribute, const Variant& variant) {
    const std::string& name = attribute.name;
    if (name == "POSITION") {
        return "corner.position = value.xyz;";
    }
    if (name == "NORMAL" && variant.normals) {
        return "corner.normal = value.xyz;";
    }
    if (name == "TANGENT" && variant.tangents) {
        return "corner.tangent = value;";
    }
    if (name == "COLOR_0" && variant.colors) {
        return attribute.components == 4 ? "corner.color = value;" : "corner.color.rgb = value.rgb;";
    }
    if (morph_of(name) && variant.morphed) {
        return "sp_morph(deltas, streams, stream, instance, value.xyz);";
    }
    for (size_t i = 0; i < variant.uv_sets.size(); ++i) {
        if (name == "TEXCOORD_" + std::to_string(variant.uv_sets[i])) {
            return "corner.uv[" + std::to_string(i) + "] = value.xy;";
        }
    }
    for (uint32_t i = 0; i < variant.joint_sets; ++i) {
        if (const std::string set = std::to_string(i); name == "JOINTS_" + set || name == "WEIGHTS_" + set) {
            return (name.starts_with('J') ? "joints[" : "weights[") + set + "] = value;";
        }
    }
    return "";
}

/// What the geometry and fragment stages must agree on.
std::map<std::string, uint32_t> interface_macros(const Variant& variant, const RenderOptions& options) {
    std::map<std::string, uint32_t> macros{{"SP_VIEW", static_cast<uint32_t>(options.view)},
                                           {"SP_INSTANCE_ID", !options.fragment_glsl.empty()},
                                           {"SP_NORMALS", variant.normals},
                                           {"SP_TANGENTS", variant.tangents},
                                           {"SP_COLORS", variant.colors},
                                           {"SP_UV_SETS", variant.uv_sets.size()}};
    for (uint32_t i = 0; i < debug_view_names.size(); ++i) {
        std::string name = debug_view_names[i];
        std::ranges::transform(name, name.begin(), [](char letter) { return letter - 'a' + 'A'; });
        macros["SP_VIEW_" + name] = i;
    }
    return macros;
}

/// One that includes corner.glsl.
ShaderSource corner_shader(VkShaderStageFlagBits stage, const char* main, const Variant& variant,
                           const RenderOptions& options) {
    const auto use = [&](const AttributeForm& attribute) { return use_of(attribute, variant); };
    ShaderSource source = decoding_shader(stage, main, variant.form, use);
    source.macros.merge(interface_macros(variant, options));
    source.macros.insert({{"SP_MORPHED", variant.morphed},
                          {"SP_CUT_OUT", variant.alpha != Alpha::opaque},
                          {"SP_JOINT_SETS", variant.joint_sets},
                          {"SP_POINTS", variant.topology == VK_PRIMITIVE_TOPOLOGY_POINT_LIST},
                          {"SP_MAX_VERTICES", variant.max_vertices},
                          {"SP_MAX_TRIANGLES", variant.max_triangles},
                          {"SP_SLOT", variant.slot},
                          {"SP_ROUNDS", swarm_rounds}});
    if (variant.application_instances && !options.deform_glsl.empty()) {
        source.files["deform.glsl"] = options.deform_glsl;
    }
    return source;
}

ShaderSource geometry_shader(const Variant& variant, const RenderOptions& options) {
    if (variant.role == Role::resolve) {
        return {VK_SHADER_STAGE_VERTEX_BIT, "screen.vert"};
    }
    if (!variant.form.clusters) {
        return corner_shader(VK_SHADER_STAGE_VERTEX_BIT, "draw.vert", variant, options);
    }
    const char* main = variant.role == Role::identify ? "identify.mesh"
                       : variant.slot                 ? "swarm.mesh"
                                                      : "draw.mesh";
    return corner_shader(VK_SHADER_STAGE_MESH_BIT_EXT, main, variant, options);
}

ShaderSource fragment_shader(const Variant& variant, const RenderOptions& options) {
    constexpr VkShaderStageFlagBits stage = VK_SHADER_STAGE_FRAGMENT_BIT;
    if (variant.role == Role::identify) {
        return {stage, "identify.frag"};
    }
    ShaderSource source{stage, "shade.frag", interface_macros(variant, options)};
    if (variant.role == Role::resolve) {
        source = corner_shader(stage, "shade.frag", variant, options);
        source.files["fragment.glsl"] = "#include <resolve.glsl>";
    }
    source.macros.insert({{"SP_TRIANGLES", variant.topology == VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST},
                          {"SP_DEPTH_ONLY", options.color_formats.empty()},
                          {"SP_ALPHA", static_cast<uint32_t>(variant.alpha)},
                          {"SP_ALPHA_OPAQUE", static_cast<uint32_t>(Alpha::opaque)},
                          {"SP_ALPHA_MASK", static_cast<uint32_t>(Alpha::mask)},
                          {"SP_ALPHA_SOLID", static_cast<uint32_t>(Alpha::solid)},
                          {"SP_ALPHA_TRANSLUCENT", static_cast<uint32_t>(Alpha::translucent)}});
    if (!options.fragment_glsl.empty()) {
        source.main = "the application's fragment shader";
        source.files[source.main] = options.fragment_glsl;
    }
    return source;
}

} // namespace

uint32_t Variant::tasks_per_workgroup() const {
    return slot ? SP_LANES / slot * swarm_rounds : 1;
}

Variant choose_variant(const GpuPrimitive& primitive, const MaterialTraits& material,
                       const RenderOptions& options, bool application_instances, uint32_t instance_count) {
    const Form& form = primitive.form;
    const bool wants_all = options.view != DebugView::shaded || !options.fragment_glsl.empty();
    Variant variant{.form = form,
                    .topology = primitive.topology,
                    .application_instances = application_instances,
                    .normals = form.find("NORMAL") != nullptr,
                    .tangents =
                        form.find("NORMAL") && form.find("TANGENT") && (material.normal_map || wants_all),
                    .colors = form.find("COLOR_0") != nullptr,
                    .uv_sets = material.uv_sets};
    if (wants_all && variant.uv_sets.empty() && form.find("TEXCOORD_0")) {
        variant.uv_sets = {0};
    }
    if (!application_instances) {
        variant.joint_sets = count_joint_sets(form);
        variant.morphed = std::ranges::any_of(
            form.attributes, [](const auto& entry) { return morph_of(entry.name).has_value(); });
    }
    const sp_cluster_layout& clusters = primitive.clusters;
    const uint32_t lanes = std::max(clusters.max_vertices, clusters.max_triangles);
    const bool rigid = !variant.morphed && variant.joint_sets == 0;
    if (clusters.clusters == 1 && lanes <= SP_LANES && rigid && instance_count >= swarm_size) {
        variant.slot = SP_LANES / (SP_LANES / lanes);
        variant.max_vertices = clusters.max_vertices;
        variant.max_triangles = clusters.max_triangles;
    } else if (form.clusters) {
        // Coarse steps keep the pipelines few.
        variant.max_vertices = std::bit_ceil(std::max(clusters.max_vertices, SP_LANES));
        variant.max_triangles = static_cast<uint32_t>(divide_up(clusters.max_triangles, 64) * 64);
    }
    return variant;
}

Variant identifier_of(const Variant& variant) {
    return {.role = Role::identify,
            .form = {.clusters = variant.form.clusters,
                     .cluster_positions = true,
                     .cluster_features = variant.form.cluster_features},
            .topology = variant.topology,
            .max_vertices = variant.max_vertices,
            .max_triangles = variant.max_triangles};
}

Variant resolver_of(Variant variant) {
    variant.role = Role::resolve;
    variant.max_vertices = variant.max_triangles = 0;
    return variant;
}

std::vector<ShaderSource> variant_shaders(const Variant& variant, const RenderOptions& options) {
    std::vector<ShaderSource> stages{geometry_shader(variant, options), fragment_shader(variant, options)};
    if (variant.has_task_stage()) {
        stages.push_back(
            decoding_shader(VK_SHADER_STAGE_TASK_BIT_EXT, "draw.task", {.clusters = variant.form.clusters}));
    }
    return stages;
}

} // namespace scenepress::runtime
