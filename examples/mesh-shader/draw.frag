#version 460
// The base colour, lit from the viewer.
layout(location = 0) in vec3 normal;
layout(location = 1) in vec2 uv;
layout(location = 2) in vec4 color;
layout(location = 0) out vec4 result;

layout(binding = 1) uniform sampler2D base_color;

void main() {
    float light = normal == vec3(0.0) ? 1.0 : 0.3 + 0.7 * abs(normalize(normal).z);
    result = vec4((color * texture(base_color, uv)).rgb * light, 1.0);
}
