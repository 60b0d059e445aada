/* libscenepress_decode: validates and decodes the primitives of a compressed scene. docs/engines.md is its
 * guide.
 *
 * It starts no thread, reads no file, and has no state but each thread's last error. Any thread may call it,
 * and many may read one geometry at once. Whatever comes from a file is untrusted. */
#ifndef SCENEPRESS_DECODE_H
#define SCENEPRESS_DECODE_H

#include "abi_types.h"

#if defined(_WIN32) && defined(SP_DECODE_EXPORTS)
#define SP_DECODE_API __declspec(dllexport)
#elif defined(SP_DECODE_EXPORTS)
#define SP_DECODE_API __attribute__((visibility("default")))
#else
#define SP_DECODE_API
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* Why this thread's last failed call failed, as "place: cause". It stays until the thread's next call. */
SP_DECODE_API const char* sp_decode_error(void);

/* Where memory comes from. NULL in its place stands for malloc and free. Only the exception and the message
 * of a call that fails take theirs from the C++ runtime. */
typedef struct sp_allocator {
    void* (*allocate)(void* user, size_t size); /* aligned to 16; NULL makes the call fail */
    void (*release)(void* user, void* memory, size_t size);
    void* user;
} sp_allocator;

/* Undoes the extension SCENEPRESS_codec of a buffer or of a file's JSON, and fills all `size` bytes. */
SP_DECODE_API sp_status sp_decode_bytes(const char* codec, sp_bytes coded, void* decoded, size_t size,
                                        const sp_allocator* allocator);

/* ---- What a glTF loader hands over ---- */

/* An entry of `streams` in a primitive's extension SCENEPRESS_geometry. An absent member is 0 or NULL. */
typedef struct sp_encoded_stream {
    const char* name;
    const char* type;
    const char* domain;
    sp_params params;
    uint64_t count;
    uint64_t decoded_bytes;
    /* Those of its `bufferView`. For a morph target that has an `accessor`, give that one's elements, or NULL
     * to leave the target out of the geometry. */
    sp_bytes bytes;
} sp_encoded_stream;

typedef struct sp_encoded {
    const sp_encoded_stream* streams; /* all of them, in the file's order */
    size_t stream_count;
    const char* codec; /* the extension's, or NULL */
    uint32_t mode;     /* the primitive's, which is 4 where the file gives none */
} sp_encoded;

/* The number of parts. A primitive that is not divided is one part. */
SP_DECODE_API uint64_t sp_encoded_part_count(const sp_encoded* encoded);

/* Lists the parts that cover the surface once, as coarsely as `max_error`, in the mesh's units, allows. At 0
 * that is the finest level. Without levels of detail, it is all parts. `parts` needs room for
 * sp_encoded_part_count numbers. It validates and reads the hierarchy alone, whose bytes must be aligned
 * to 4. */
SP_DECODE_API sp_status sp_encoded_cut(const sp_encoded* encoded, float max_error, uint32_t* parts,
                                       size_t* count);

/* ---- Valid geometry ---- */

typedef struct sp_geometry sp_geometry;

/* Undoes the codec, and validates all streams, so that no CPU or GPU decoder can leave their bytes. NULL on
 * failure. Until it is closed, the geometry uses the allocator and the bytes of the streams that are not
 * coded, which must not change. It keeps nothing else of `encoded`. */
SP_DECODE_API sp_geometry* sp_geometry_open(const sp_encoded* encoded, const sp_allocator* allocator);

/* The same for one part of a primitive whose geometry is all coded. It reads no other part's bytes, and gives
 * a primitive of its own, without side streams. */
SP_DECODE_API sp_geometry* sp_geometry_open_part(const sp_encoded* encoded, uint32_t part,
                                                 const sp_allocator* allocator);

/* NULL is allowed. */
SP_DECODE_API void sp_geometry_close(sp_geometry* geometry);

/* A stream as shaders read it. */
typedef struct sp_geometry_stream {
    const char* name;
    const char* type;
    sp_params params;
    uint64_t count;
    /* Aligned to 4. NULL for an attribute that lives in the stream "packed". Streams may share their bytes.
     */
    sp_bytes bytes;
    sp_layout layout; /* zeros for "clusters" and "packed" */
} sp_geometry_stream;

typedef struct sp_geometry_info {
    const sp_geometry_stream* streams; /* in the file's order, which is that of the attributes in "packed" */
    size_t stream_count;
    sp_cluster_layout clusters; /* zeros if it has none */
} sp_geometry_info;

/* What these two return lives as long as the geometry. The second gives NULL if there is no such stream, as
 * for POSITION where the clusters hold the positions. */
SP_DECODE_API const sp_geometry_info* sp_geometry_describe(const sp_geometry* geometry);
SP_DECODE_API const sp_geometry_stream* sp_geometry_find(const sp_geometry* geometry, const char* name);

/* Triangles as the shaders of `scenepress shaders` read them: see docs/shaders.md. Returns the number of
 * 32-bit words, or 0 on failure. Call it with NULL to count them, and then with room for them. */
SP_DECODE_API size_t sp_geometry_gpu_data(const sp_geometry* geometry, uint32_t* words);

/* ---- Decoding ---- */

/* What to decode. Each gives a mesh of its own, with vertices numbered from 0. Vertices on the rims of
 * clusters come once for each cluster, except in a whole primitive of meshlets. In a part without clusters,
 * each corner has its own vertex, unless the primitive is not divided. */
typedef enum sp_unit {
    SP_UNIT_PRIMITIVE = 0, /* number 0, with all parts, and so all levels of detail at once */
    SP_UNIT_PART = 1,
    SP_UNIT_CLUSTER = 2
} sp_unit;

typedef struct sp_extent {
    uint64_t vertex_count;
    uint64_t index_count;
    uint32_t first_cluster;
    uint32_t cluster_count;
} sp_extent;

SP_DECODE_API sp_status sp_geometry_measure(const sp_geometry* geometry, sp_unit unit, uint32_t number,
                                            sp_extent* extent);

/* A component type beside glTF's. */
enum { SP_HALF_FLOAT = 5131 };

/* Where one attribute goes. Values are rounded and clamped to the format. Components that the attribute lacks
 * are those of 0, 0, 0, 1. A plain attribute in its own format is copied, and a matrix can have no other. */
typedef struct sp_vertex_output {
    const char* name;        /* such as "POSITION" or "targets/2/NORMAL" */
    void* data;              /* of the first vertex, at any alignment */
    size_t stride;           /* bytes from one vertex to the next; 0 for no gaps */
    uint32_t component_type; /* such as SP_FLOAT */
    uint32_t components;
    uint32_t normalized;
} sp_vertex_output;

typedef struct sp_output {
    const sp_vertex_output* attributes; /* quickest in the order of the streams */
    size_t attribute_count;
    void* indices;        /* aligned to their size; NULL for none */
    uint32_t index_size;  /* 1, 2 or 4 bytes */
    uint32_t base_vertex; /* added to each index */
} sp_output;

/* Writes the vertices and indices that sp_geometry_measure counts, and no other bytes. It allocates nothing.
 * It fails for an attribute that the geometry lacks, and for indices too small for the vertices. */
SP_DECODE_API sp_status sp_geometry_decode(const sp_geometry* geometry, sp_unit unit, uint32_t number,
                                           const sp_output* output);

#ifdef __cplusplus
}
#endif

#endif
