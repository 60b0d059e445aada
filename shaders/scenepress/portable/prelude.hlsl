// The built-in functions of docs/decoders.md that HLSL lacks or defines otherwise.
#define SP_HLSL

int bitCount(uint value) { return int(countbits(value)); }
int findLSB(uint value) { return int(firstbitlow(value)); }
int findMSB(uint value) { return int(firstbithigh(value)); }

// glslang takes no scalar in `all` or `any`.
bool sp_all(bool value) { return value; }
bool sp_all(bool2 value) { return all(value); }
bool sp_all(bool3 value) { return all(value); }
bool sp_all(bool4 value) { return all(value); }
bool sp_any(bool value) { return value; }
bool sp_any(bool2 value) { return any(value); }
bool sp_any(bool3 value) { return any(value); }
bool sp_any(bool4 value) { return any(value); }

int sp_sign(int value) { return sign(value); }
int2 sp_sign(int2 value) { return sign(value); }
int3 sp_sign(int3 value) { return sign(value); }
int4 sp_sign(int4 value) { return sign(value); }
float sp_sign(float value) { return (float)sign(value); }
float2 sp_sign(float2 value) { return (float2)sign(value); }
float3 sp_sign(float3 value) { return (float3)sign(value); }
float4 sp_sign(float4 value) { return (float4)sign(value); }

float4 unpackUnorm4x8(uint word) { return (float4)((uint4)word >> uint4(0u, 8u, 16u, 24u) & 255u) / 255.0f; }
float2 unpackUnorm2x16(uint word) { return float2(word & 65535u, word >> 16u) / 65535.0f; }
float4 unpackSnorm4x8(uint word) {
    return max((float4)(asint((uint4)word << uint4(24u, 16u, 8u, 0u)) >> 24) / 127.0f, -1.0f);
}
float2 unpackSnorm2x16(uint word) { return max((float2)(asint(uint2(word << 16u, word)) >> 16) / 32767.0f, -1.0f); }
