/* Decodes a glTF mesh into the vertex and index buffers of an engine. */
#ifndef EXAMPLE_LOAD_H
#define EXAMPLE_LOAD_H

#include "glb.h"

typedef struct Vertex {
    float position[3];
    int8_t normal[4]; /* zeros where the file has none */
} Vertex;

typedef struct Mesh {
    Vertex* vertices;
    uint32_t* indices;
    size_t vertex_count;
    size_t index_count;
} Mesh;

/* All triangles of an entry of meshes[], at the level of detail that `max_error` allows. Free the two arrays.
 */
Mesh load_mesh(Glb* glb, const Json* entry, float max_error);

#endif
