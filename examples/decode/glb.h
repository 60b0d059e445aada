/* Reads a .glb file for the decode library. It shows what to add to your own glTF loader. On bad input, these
 * functions print a message and end the program. */
#ifndef EXAMPLE_GLB_H
#define EXAMPLE_GLB_H

#include "json.h"

#include <scenepress/decode.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct Glb Glb;

/* Also decodes the JSON and the buffers, where `supercompress` has coded them. */
Glb* glb_read(const char* path);
/* Frees all that the other functions gave. */
void glb_free(Glb* glb);

/* Unless `condition` holds, prints the file's name and the message, and exits. */
void glb_require(const Glb* glb, int condition, const char* message);

const Json* glb_json(const Glb* glb);
sp_bytes glb_view(const Glb* glb, size_t index);

/* The streams of an entry of meshes[].primitives[]. An ordinary primitive, as small ones remain, gives plain
 * streams. Morph targets that are in accessors are left out. */
sp_encoded glb_primitive(Glb* glb, const Json* primitive);

/* Calls `visit` for each place of a mesh in the default scene. The matrix is in column order. */
typedef void (*GlbVisit)(void* user, size_t mesh, const float world[16]);
void glb_visit(Glb* glb, GlbVisit visit, void* user);

#ifdef __cplusplus
}
#endif

#endif
