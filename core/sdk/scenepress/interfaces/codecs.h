/* Codecs: a stream's bytes in a file differ from its bytes in memory. docs/gltf.md has the file's side. */
#ifndef SCENEPRESS_INTERFACES_CODECS_H
#define SCENEPRESS_INTERFACES_CODECS_H

#include "../abi.h"

#define SP_CODECS "scenepress.codecs/1"

typedef struct sp_coded_stream {
    sp_bytes coded; /* untrusted, and at any alignment */
    void* decoded;  /* to be filled, and aligned to 64; NULL for a stream that the codec left alone */
    size_t size;    /* of `decoded`. The host has counted it towards the file's limit. */
} sp_coded_stream;

#define SP_ALL_PARTS UINT64_MAX

typedef struct sp_rebuilt_stream {
    const char* name;
    const char* type;
    sp_params params; /* these two are untrusted, and the codec makes them those of a part */
    uint64_t count;
    uint32_t is_coded;
    sp_bytes coded; /* untrusted, at any alignment, and may change while they are read */
} sp_rebuilt_stream;

/* A lossless coding of a primitive's streams. It gets them all at once, so it may predict one from another.
 * They are numbered as by sp_host.stream_get, with the side streams last.
 * The functions run on many threads at once, and keep no pointer that they are given.
 * A codec that only encodes completes an earlier one of the same id that only decodes. */
typedef struct sp_codec {
    uint32_t struct_size;
    const char* id; /* such as "acme.delta/1" */
    void* user;
    /* `coded` has a NULL for each stream. Hand the host a buffer there for each one that is to be coded; it
     * may be empty if the others' bytes tell all. A stream whose buffer is NULL, empty or sparse must be left
     * alone. NULL for a codec that only reads. */
    sp_status (*encode)(void* user, const sp_primitive* primitive, sp_buffer** coded);
    /* `streams` has an entry for each stream. `primitive` gives their names, types, parameters, counts and
     * layouts, and the bytes of those that were left alone. Its contents are validated only afterwards, so
     * nothing may ask the host to decode it. */
    sp_status (*decode)(void* user, const sp_primitive* primitive, const sp_coded_stream* streams);

    /* The rest may be NULL. */

    /* In place of `encode`. `settings` is the text that a node chose with the codec, or empty. */
    sp_status (*encode_with)(void* user, const char* settings, const sp_primitive* primitive,
                             sp_buffer** coded);
    /* In place of `decode`, for a codec that gives back the same values in bytes that it derives, and so
     * cannot promise their size. Hand the host a buffer in `decoded` for each coded stream, and take no
     * memory that the coded bytes cannot back. Unless `part` is SP_ALL_PARTS, give that part alone as a
     * primitive of its own, and read no other's bytes. Such a codec leaves side streams alone. */
    sp_status (*rebuild)(void* user, sp_rebuilt_stream* streams, size_t count, uint64_t part,
                         sp_buffer** decoded);
    /* With these two, all else but images is coded too: the streams that were left alone, animations,
     * instances and the JSON. `bytes` is not empty, and is mostly made of elements of `stride` bytes. */
    sp_status (*encode_bytes)(void* user, sp_bytes bytes, size_t stride, sp_buffer** coded);
    sp_status (*decode_bytes)(void* user, const sp_coded_stream* bytes);
} sp_codec;

/* A node chooses the codec of the glTF files that its scene is written to, by this member of the document's
 * `extensions`: {"codec": ID, "settings": TEXT, "document": false}. The last two are optional, and the last
 * leaves the JSON as text. A writer that is given another codec takes that. The member is not written. */
#define SP_CODEC_EXTENSION "SCENEPRESS_codec"

typedef struct sp_codecs {
    uint32_t struct_size;
    /* Only during sp_plugin.init. */
    sp_status (*add_codec)(sp_registrar* registrar, const sp_codec* codec);
} sp_codecs;

#endif
