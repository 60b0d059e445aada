// Flies each butterfly one step, and writes its instance. The kinds follow strands that braid around a ring.
#include "common.glsl"

layout(local_size_x = 128) in;

struct Butterfly {
    vec3 position;
    float phase; // of the wing beat, in turns
    vec3 direction;
    uint kind;
};

SP_WRITABLE(Butterflies, Butterfly, 16);
SP_WRITABLE(Instances, SpInstance, 16);

layout(push_constant, scalar) uniform Step {
    Butterflies butterflies;
    Instances instances;
    uint count;
    float radius;
    float time;
    float seconds;
};

const float TURN = 6.2831853;

// Four numbers from 0 to 1. After Jarzynski and Olano, "Hash Functions for GPU Rendering", 2020.
vec4 random(uint index, uint draw) {
    uvec4 v = uvec4(index, draw, 1u, 2u) * 1664525u + 1013904223u;
    for (int i = 0; i < 2; ++i) {
        v.x += v.y * v.w;
        v.y += v.z * v.x;
        v.z += v.x * v.y;
        v.w += v.y * v.z;
        v ^= v >> 16u;
    }
    return vec4(v >> 8u) / 16777216.0;
}

vec2 on_circle(float angle) {
    return vec2(cos(angle), sin(angle));
}

// The butterfly's own lane, at an angle around the ring. Some keep to another kind's strand, and a few stray far.
vec3 lane(uint kind, vec4 habits, float angle) {
    float stray = 0.04 * sqrt(habits.x) + 0.2 * pow(habits.x, 24.0);
    uint strand = kind + (habits.z < 0.3 ? uint(habits.w * float(KINDS)) : 0u);
    vec2 across = on_circle(3.0 * angle + TURN * float(strand) / float(KINDS)) * 0.13 +
                  on_circle(TURN * habits.y) * stray;
    vec2 level = on_circle(angle) * (1.0 + across.x);
    return vec3(level.x, across.y + 0.14 * sin(2.0 * angle), level.y) * radius;
}

Butterfly hatch(uint index, vec4 habits) {
    uint kind = index / ((count + KINDS - 1u) / KINDS);
    vec4 start = random(index, 1u);
    vec3 position = lane(kind, habits, TURN * start.x);
    return Butterfly(position, start.y, normalize(lane(kind, habits, TURN * start.x + 0.01) - position), kind);
}

void main() {
    uint index = SP_WORKGROUP * gl_WorkGroupSize.x + gl_LocalInvocationIndex;
    if (index >= count) {
        return;
    }
    vec4 habits = random(index, 0u);
    Butterfly self = time == 0.0 ? hatch(index, habits) : butterflies.at[index];

    vec4 whims = random(index, 2u);
    float ahead = atan(self.position.z, self.position.x) + 3.0 / radius;
    vec3 flutter = 1.5 * sin(time * (1.0 + 2.0 * whims.xyz) + TURN * whims.yzx);
    vec3 wish = normalize(lane(self.kind, habits, ahead) + flutter - self.position);
    self.direction = normalize(mix(self.direction, wish, 1.0 - exp(-3.0 * seconds)));
    self.position += self.direction * (3.0 + 2.0 * habits.z) * seconds;
    self.phase = fract(self.phase + (2.5 + 2.0 * habits.w) * seconds);
    butterflies.at[index] = self;

    // It banks into its turns.
    vec3 side = normalize(cross(vec3(0.0, 1.0, 0.0) + 0.7 * (wish - self.direction), self.direction));
    mat3 rows = transpose(mat3(side, cross(self.direction, side), self.direction) * (0.8 + 0.4 * whims.w));
    instances.at[index] = SpInstance(
        vec4[](vec4(rows[0], self.position.x), vec4(rows[1], self.position.y), vec4(rows[2], self.position.z)),
        uvec4(floatBitsToUint(self.phase), self.kind, 0u, 0u));
}
