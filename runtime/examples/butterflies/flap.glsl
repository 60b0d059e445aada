// The deformation hook: folds the wings about the body, with their back edges lagging, and picks the kind.
void sp_deform(inout SpCorner corner, uvec4 data) {
    float beat = 6.2831853 * uintBitsToFloat(data.x) + 1.2 * corner.position.z;
    float angle = sign(corner.position.x) * (0.35 + 0.8 * sin(beat));
    mat2 turn = mat2(cos(angle), sin(angle), -sin(angle), cos(angle));
    corner.position.xy = turn * corner.position.xy;
    corner.normal.xy = turn * corner.normal.xy;
    corner.material = data.y;
}
