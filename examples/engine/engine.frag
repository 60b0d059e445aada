layout(push_constant) uniform Pushed {
    layout(offset = 32) vec3 to_sun; // after the culler's SpPass
};

layout(location = 0) in vec3 normal;
layout(location = 1) in vec3 albedo;
layout(location = 0) out vec4 color;

void main() {
    float light = dot(normalize(gl_FrontFacing ? normal : -normal), to_sun);
    color = vec4(albedo * (0.55 + 0.45 * light), 1.0);
}
