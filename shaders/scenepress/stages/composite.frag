// Lays the translucent layers' mean colour over the picture, with their exact combined coverage. After McGuire
// and Bavoil, "Weighted Blended Order-Independent Transparency", 2013, with alpha as the only weight.
layout(set = 0, binding = 2) uniform sampler2D color_sum;
layout(set = 0, binding = 3) uniform sampler2D absorbance;

layout(location = 0) out vec4 premultiplied;

void main() {
    vec4 sum = texelFetch(color_sum, ivec2(gl_FragCoord.xy), 0);
    float coverage = 1.0 - exp2(-texelFetch(absorbance, ivec2(gl_FragCoord.xy), 0).x);
    premultiplied = vec4(sum.rgb / max(sum.a, 1e-5), 1.0) * coverage;
}
