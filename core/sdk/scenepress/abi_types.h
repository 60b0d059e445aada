/* Accessor types: how the bytes of a stream are laid out, checked and decoded. Part of abi.h. */
#ifndef SCENEPRESS_ABI_TYPES_H
#define SCENEPRESS_ABI_TYPES_H

#include <stddef.h>
#include <stdint.h>

/* A failing function leaves its message with sp_host.fail, where sp_host.last_error finds it. */
typedef enum sp_status { SP_OK = 0, SP_FAILED = 1 } sp_status;

enum {
    SP_PARAM_WORDS = 16,
    SP_MAX_FIELDS = 4,
    SP_MAX_CLUSTER_VERTICES = 256,
    SP_MAX_CLUSTER_TRIANGLES = 256
};

/* glTF's component types. */
enum {
    SP_INT8 = 5120,
    SP_UINT8 = 5121,
    SP_INT16 = 5122,
    SP_UINT16 = 5123,
    SP_UINT32 = 5125,
    SP_FLOAT = 5126
};

/* Uncompressed data. Its parameters are the four members of sp_format, in order; elements have no padding. */
#define SP_PLAIN "scenepress.plain/1"

/* The parameters of one stream. Their meaning is the type's; unused words are zero. */
typedef struct sp_params {
    uint32_t words[SP_PARAM_WORDS];
} sp_params;

typedef struct sp_format {
    uint32_t component_type;
    uint32_t components; /* in all columns together */
    uint32_t normalized;
    uint32_t columns; /* 1, unless a matrix */
} sp_format;

/* `width` bits, 1 to 32, that start `offset` bits above the low bit of a little-endian element. */
typedef struct sp_field {
    uint32_t offset;
    uint32_t width;
} sp_field;

typedef struct sp_layout {
    uint32_t stride;      /* bytes per element */
    sp_format format;     /* of the decoded values: 1 to 4 floats, for every type but the plain one */
    uint32_t field_count; /* 0 only for plain matrices */
    sp_field fields[SP_MAX_FIELDS];
} sp_layout;

/* All functions of a type may be called from many threads at once, and keep no pointer that they are given.
 */

/* One value per vertex, in elements of a fixed size that are cut into bit fields. */
typedef struct sp_attribute_type {
    uint32_t struct_size;
    const char* id;        /* such as "acme.rgb565/1" */
    const char* glsl;      /* source text that defines the decoder; see decoder.glsl */
    const char* glsl_name; /* the decoder function's name */
    const char* base;      /* the attribute whose decoded value the decoder needs, or NULL */
    /* Fails on parameters that the type does not allow. They are untrusted. */
    sp_status (*layout)(const sp_params* params, sp_layout* layout);
    /* Fails on field values that cannot be decoded. NULL if all can. */
    sp_status (*validate)(const sp_params* params, const uint32_t (*fields)[4], size_t count);
    /* `base` is NULL for a type that has none. */
    void (*decode)(const sp_params* params, const uint32_t (*fields)[4], const float (*base)[4], size_t count,
                   float (*values)[4]);
} sp_attribute_type;

typedef struct sp_bytes {
    const void* data;
    size_t size;
} sp_bytes;

typedef struct sp_cluster_layout {
    uint32_t clusters;
    uint32_t vertices; /* elements in each attribute stream of the primitive */
    uint32_t triangles;
    uint32_t max_vertices; /* in one cluster */
    uint32_t max_triangles;
    /* With positions, each cluster has vertices of its own, numbered in cluster order. Without, clusters
     * index the primitive's POSITION and other attributes. */
    uint32_t has_positions;
    float min[3]; /* the box of the decoded positions, if it has them */
    float max[3];
} sp_cluster_layout;

typedef struct sp_cluster_header {
    uint32_t vertex_count;
    uint32_t triangle_count;
    uint32_t locator; /* where a storage type finds the cluster's attributes */
} sp_cluster_header;

typedef struct sp_cluster {
    sp_cluster_header header;
    float positions[SP_MAX_CLUSTER_VERTICES][3];
    uint32_t elements[SP_MAX_CLUSTER_VERTICES];         /* each vertex's index in the attribute streams */
    uint16_t grid[3][SP_MAX_CLUSTER_VERTICES];          /* integer x, y and z within the cluster, or zeros */
    uint8_t triangles[SP_MAX_CLUSTER_TRIANGLES + 1][3]; /* the extra row allows 4-byte stores */
} sp_cluster;

/* Triangles in small groups that one workgroup draws, with or without their positions. */
typedef struct sp_cluster_type {
    uint32_t struct_size;
    const char* id;
    const char* glsl;
    const char* glsl_name; /* the prefix of the decoder functions' names */
    /* Fails on parameters that the type does not allow or that `size` bytes cannot back. */
    sp_status (*layout)(const sp_params* params, size_t size, sp_cluster_layout* layout);
    /* Passes only if `header`, `decode` and the GLSL decoder stay within `bytes` for this cluster, and every
     * corner is one of its vertices. The host checks counts and elements against the layout. */
    sp_status (*validate)(const sp_params* params, sp_bytes bytes, uint32_t index);
    void (*header)(const sp_params* params, sp_bytes bytes, uint32_t index, sp_cluster_header* header);
    void (*decode)(const sp_params* params, sp_bytes bytes, uint32_t index, sp_cluster* cluster);
    /* Optional: which of the type's features a validated stream uses, a bit for each. Its shaders can then
     * leave out the code for the others: see sp_cluster_may_have in decoder.glsl. */
    uint32_t (*features)(const sp_params* params, sp_bytes bytes);
} sp_cluster_type;

/* The fields of all attributes of a cluster in one record: one attribute after another, in stream order. */
typedef struct sp_storage_type {
    uint32_t struct_size;
    const char* id;
    const char* glsl;
    const char* glsl_name;
    /* Reads the attribute at `*cursor` and moves on to the next; the first is at 0. `fields` takes one row
     * per vertex, or is NULL to skip, and then only the cluster's header may be read. Safe on untrusted
     * bytes: it fails wherever the GLSL decoder would leave them. */
    sp_status (*read)(const sp_params* params, sp_bytes bytes, const sp_cluster* cluster,
                      const sp_layout* layout, uint32_t* cursor, uint32_t (*fields)[4]);
} sp_storage_type;

#endif
