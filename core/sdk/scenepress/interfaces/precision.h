/* How finely positions and directions must be kept, for the bounds of docs/precision.md to hold in the world.
 * The `precision` plugin offers it, so look for it in a run and not in `init`. */
#ifndef SCENEPRESS_INTERFACES_PRECISION_H
#define SCENEPRESS_INTERFACES_PRECISION_H

#include "world.h"

#define SP_PRECISION "scenepress.precision/1"

typedef struct sp_plan sp_plan; /* the grids of all primitives of a scene */

enum {
    SP_PLAN_HAS_MAX_ERROR = 1,
    SP_PLAN_HAS_WORLD_ERROR = 2,
    SP_PLAN_NO_SEAMS = 4,
    SP_PLAN_NO_LAYERS = 8,
    SP_PLAN_NO_DETAIL = 16
};

typedef struct sp_plan_options {
    uint32_t struct_size;
    uint32_t flags;
    uint32_t
        bits; /* 2 to 24: signed, across a placed primitive's longest side. Either error takes its place. */
    double max_error;   /* along each axis, in the mesh's units */
    double world_error; /* as a distance in the world */
} sp_plan_options;

typedef struct sp_finer_point {
    float position[3];
    int16_t exponent;
} sp_finer_point;

/* An encoder keeps the plan's promises if it rounds each coordinate of a position to the nearest multiple of
 * 2 to the power of that position's exponent, and ties to even. No other rounding will do, not even a finer
 * one. */
typedef struct sp_grid {
    uint32_t struct_size;
    int32_t exponent; /* of all positions but the finer ones; -149 keeps every float */
    float low[3];     /* around the triangles that repeat no vertex; above `high` if there are none */
    float high[3];
    double stretch; /* the most by which a placement multiplies a length */
    const sp_finer_point*
        finer; /* lives as long as the plan. A position may come twice; the finest counts. */
    size_t finer_count;
} sp_grid;

/* What became of the positions of one primitive. */
typedef struct sp_outcome {
    const sp_buffer* moved; /* three floats for each of its vertices; NULL if that is not known */
    double step;            /* of the grid that they are likely on */
    double allowed_step;    /* of the coarsest that they may be on */
} sp_outcome;

typedef struct sp_contact_error {
    uint32_t is_layer; /* then the error is the share of its distance that was lost, and else a length in the
                          world */
    uint32_t primitives[2];
    double error;
    double bound;
} sp_contact_error;

/* Any thread may call, and several may read one plan. */
typedef struct sp_precision {
    uint32_t struct_size;

    /* For `prepare`. Primitives that `call` does not select keep their positions, and others are fitted to
     * them. */
    sp_plan* (*plan_create)(sp_call* call, const sp_scene* scene, const sp_plan_options* options);
    void (*plan_release)(sp_plan* plan);
    sp_status (*grid)(const sp_plan* plan, size_t primitive, sp_grid* grid);
    /* An int16_t exponent for each of `count` positions, or an empty buffer if none is finer. They are found
     * by value, so vertices may have been merged or reordered since the plan was made. */
    sp_buffer* (*exponents)(const sp_plan* plan, size_t primitive, const float (*positions)[3], size_t count);

    /* For `prepare`. A double for each primitive: the most by which a placement multiplies a small angle. */
    sp_buffer* (*angle_gains)(sp_call* call, const sp_scene* scene);
    /* How far a stored unit vector may be from NORMAL or TANGENT, for it to be within `bound` under a
     * placement of this `gain` and any one morph target. Both are in degrees. Negative where no unit vector
     * will do. */
    sp_status (*allowed_angle)(const sp_primitive* primitive, const char* attribute, double gain,
                               double bound, double* allowed);

    /* Takes an outcome for each primitive of `original`. Gives, as sp_contact_error, the largest error within
     * its bound and the largest past it, for seams and then for layers, each where there is one. */
    sp_buffer* (*measure_contacts)(sp_call* call, const sp_scene* original, const sp_outcome* outcomes);

    /* For `prepare`. Calls `visit` for each primitive in turn, with three floats for each position that must
     * stay for no crack to open: the ends of its open edges that lie on a surface, its own or another's,
     * and the corners of its triangles that open edges lie on. */
    sp_status (*seam_points)(sp_call* call, const sp_scene* scene,
                             sp_status (*visit)(void* user, const sp_buffer* positions), void* user);
} sp_precision;

#endif
