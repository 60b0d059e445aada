// The index of levels of detail, and the test that chooses among them. See scenepress/types/hierarchy.hpp.
#include "frame.glsl"

SP_ARRAY(SpNodes, SpNode, 16);
SP_ARRAY(SpGroups, SpGroup, 16);
SP_ARRAY(SpLeaves, SpLeaf, 16);

SpLeaf sp_leaf(SpTask task) {
    return SpLeaves(frame.leaves).at[task.group & ~SP_LEAF];
}

// How many pixels an error within a sphere may span. Parts that must agree on it may ask at different places in a
// shader, so all of it is `precise`.
float sp_error_in_pixels(SpInstance instance, vec4 sphere, float error) {
    mat3 linear = sp_linear(instance.rows);
    // Gershgorin's bound on the largest stretch, which is exact without shear.
    precise mat3 products = transpose(linear) * linear;
    precise vec3 sums = abs(products[0]) + abs(products[1]) + abs(products[2]);
    precise float stretch = sqrt(max(sums.x, max(sums.y, sums.z)));
    precise vec3 center = linear * sphere.xyz + sp_translation(instance.rows) - frame.eye.xyz;
    precise vec3 squares = center * center;
    precise float distance = sqrt(squares.x + squares.y + squares.z) - sphere.w * stretch;
    precise float pixels =
        error * stretch * (frame.zoom * frame.size.y) / (frame.eye.w == 0.0 ? 1.0 : max(distance, frame.near_plane));
    return error >= SP_UNBOUNDED ? SP_UNBOUNDED : min(pixels, SP_UNBOUNDED);
}

bool sp_is_too_coarse(float pixels) {
    return pixels > frame.pixel_error || pixels >= SP_UNBOUNDED;
}
