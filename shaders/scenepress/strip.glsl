// The generalised strip of DGF blocks and compact clusters. docs/format.md gives the layout. At least 160 bits of
// the stream must come before a strip, and 8 bytes after it.
#ifndef SP_STRIP_GLSL
#define SP_STRIP_GLSL

#include "rows.glsl"

// The places are bit offsets from `data`.
struct SpStrip {
    SpData data;
    uint triangle_count;
    uint reuse_width;
    uint reuse; // the reuse buffer runs up from here
    uint top;   // the controls, and then the flags, run down from here
};

SP_FN uint sp_strip_flags_end(SP_IN(SpStrip) strip) {
    return strip.top + 2u - 2u * strip.triangle_count;
}

SP_FN uint sp_strip_control(SP_IN(SpStrip) strip, uint triangle) {
    return triangle == 0u ? 0u : sp_window(strip.data, strip.top - 2u * triangle) & 3u;
}

// The position in the strip of a triangle's last index.
SP_FN uint sp_strip_position(SP_IN(SpStrip) strip, uint triangle) {
    uint position = triangle + 2u;
    for (uint bit = strip.top - 2u * triangle; bit < strip.top; bit += 32u) {
        uint controls = sp_window(strip.data, bit);
        position += 2u * uint(bitCount(sp_low(~(controls | controls >> 1u) & 0x55555555u, min(32u, strip.top - bit))));
    }
    return position;
}

// The vertices that the strip's first `indices` introduce, for 3 or more of those.
SP_FN uint sp_strip_new_vertices(SP_IN(SpStrip) strip, uint indices) {
    uint end = sp_strip_flags_end(strip);
    uint count = 3u;
    for (uint bit = end + 3u - indices; bit < end; bit += 32u) {
        count += uint(bitCount(sp_low(sp_window(strip.data, bit), min(32u, end - bit))));
    }
    return count;
}

// The vertex at a position of the strip.
SP_FN uint sp_strip_vertex(SP_IN(SpStrip) strip, uint position) {
    if (position < 3u) {
        return position;
    }
    uint next = sp_strip_new_vertices(strip, position);
    if ((sp_window(strip.data, sp_strip_flags_end(strip) + 2u - position) & 1u) != 0u) {
        return next;
    }
    return sp_low(sp_window(strip.data, strip.reuse + (position - next) * strip.reuse_width), strip.reuse_width);
}

// Any one triangle, by one lane alone. It looks back for the triangles that handed its first two corners down.
SP_FN uvec3 sp_strip_triangle(SP_IN(SpStrip) strip, uint triangle) {
    const uint unknown = 0xffffffffu;
    uint last = sp_strip_position(strip, triangle);
    uvec2 at = uvec2(unknown);
    for (uint t = triangle, position = last; at.x == unknown || at.y == unknown;) {
        uint control = sp_strip_control(strip, t);
        // A backtrack undoes the triangle before it, and takes the edge that this passed over.
        uint back = control == 3u ? 2u : 1u;
        uint edge = control == 3u ? 3u - sp_strip_control(strip, t - 1u) : control;
        at.x = at.x != unknown || edge == 2u ? at.x : position - (edge == 0u ? 2u : back);
        at.y = at.y != unknown || edge == 1u ? at.y : position - back;
        t -= back;
        position -= back;
    }
    return uvec3(sp_strip_vertex(strip, at.x), sp_strip_vertex(strip, at.y), sp_strip_vertex(strip, last));
}

#ifdef SP_COOPERATIVE
// The vertices that a triangle takes from the strip: three for a restart, or else one, as x. `start` is the first one's
// strip position, and `known` counts the new vertices in earlier rounds.
uvec3 sp_strip_lane_vertices(SpStrip strip, uint start, bool restart, bool exists, inout uint known) {
    uint flags = sp_window(strip.data, sp_strip_flags_end(strip) - start) & 7u;
    flags = start == 0u ? 7u : restart ? flags : flags & 4u;
    uint news = bitCount(flags);
    uint ones = sp_ballot((news & 1u) != 0u);
    uint twos = sp_ballot(news >= 2u);
    uint next = known + bitCount(ones & sp_earlier_lanes()) + 2u * bitCount(twos & sp_earlier_lanes());
    known += bitCount(ones) + 2u * bitCount(twos);

    uint width = strip.reuse_width;
    uint reused = sp_window(strip.data, exists ? strip.reuse + (start - next) * width : 0u);
    uvec3 vertices;
    for (uint i = 0u; i < 3u; ++i) {
        bool is_new = (flags & 4u >> i) != 0u;
        vertices[i] = is_new ? next : sp_low(reused, width);
        next += uint(is_new);
        reused >>= is_new ? 0u : width;
    }
    return vertices;
}

// A corner is that of the latest triangle that set it and was not undone by a backtrack.
uint sp_strip_inherit(bool sets, bool undone, uint own, bool more, inout uint carried) {
    uint setters = sp_ballot(sets && !undone);
    int nearest = findMSB(setters & sp_earlier_lanes());
    uint inherited = sp_shuffle(own, uint(max(nearest, 0)));
    uint corner = sets ? own : nearest < 0 ? carried : inherited;
    if (more && setters != 0u) {
        carried = sp_shuffle(own, uint(findMSB(setters)));
    }
    return corner;
}

// `carry` holds the corners a and b to hand down, the last two triangles' corners c with the restarts so far above
// them, and the new vertices so far.
uvec3 sp_strip_lane_triangle(SpStrip strip, uint first, inout uvec4 carry) {
    uint triangle = first + sp_lane();
    bool exists = triangle < strip.triangle_count;
    // The controls of the next triangle, this one and the one before. The first triangle's reads as a restart.
    uint controls = sp_window(strip.data, strip.top - 2u - 2u * triangle) & (triangle == 0u ? 3u : 63u);
    uint control = controls >> 2u & 3u;
    bool restart = control == 0u;
    bool backtrack = control == 3u;
    bool undone = (controls & 3u) == 3u;
    uint edge = backtrack ? 3u - (controls >> 4u) : control;

    uint restarts = sp_ballot(restart && exists);
    uint start = triangle + 2u * ((carry.z >> 16u) + bitCount(restarts & sp_earlier_lanes()));
    uvec3 own = sp_strip_lane_vertices(strip, start, restart, exists, carry.w);
    uint c = restart ? own.z : own.x;

    // The edge that a triangle goes on from ends at corner c of the one before, or of the one before that.
    int source = int(sp_lane()) - (backtrack ? 2 : 1);
    uint pivot = sp_shuffle(c, uint(max(source, 0)));
    pivot = source < 0 ? carry.z >> (source == -1 ? 8u : 0u) & 255u : pivot;
    bool more = first + SP_LANES < strip.triangle_count;
    if (more) {
        carry.z = sp_shuffle(c, SP_LANES - 2u) | sp_shuffle(c, SP_LANES - 1u) << 8u |
                  ((carry.z >> 16u) + bitCount(restarts)) << 16u;
    }
    uint a = sp_strip_inherit(edge != 2u, undone, restart ? own.x : pivot, more, carry.x);
    uint b = sp_strip_inherit(edge != 1u, undone, restart ? own.y : pivot, more, carry.y);
    return uvec3(a, b, c);
}
#endif

#endif
