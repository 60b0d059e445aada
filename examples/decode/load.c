#include "load.h"

#include <stdlib.h>
#include <string.h>

static void check(const Glb* glb, sp_status status) {
    glb_require(glb, status == SP_OK, sp_decode_error());
}

static void* resize(const Glb* glb, void* memory, size_t size) {
    void* resized = realloc(memory, size + 1);
    glb_require(glb, resized != NULL, "out of memory");
    return resized;
}

static void add_part(const Glb* glb, const sp_geometry* geometry, uint32_t part, Mesh* mesh) {
    sp_extent extent;
    check(glb, sp_geometry_measure(geometry, SP_UNIT_PART, part, &extent));
    mesh->vertices = resize(glb, mesh->vertices, (mesh->vertex_count + extent.vertex_count) * sizeof(Vertex));
    mesh->indices = resize(glb, mesh->indices, (mesh->index_count + extent.index_count) * sizeof(uint32_t));
    char* first = memset(mesh->vertices + mesh->vertex_count, 0, extent.vertex_count * sizeof(Vertex));

    const sp_vertex_output attributes[] = {
        {"POSITION", first + offsetof(Vertex, position), sizeof(Vertex), SP_FLOAT, 3, 0},
        {"NORMAL", first + offsetof(Vertex, normal), sizeof(Vertex), SP_INT8, 4, 1},
    };
    const sp_output output = {.attributes = attributes,
                              .attribute_count = sp_geometry_find(geometry, "NORMAL") ? 2 : 1,
                              .indices = mesh->indices + mesh->index_count,
                              .index_size = sizeof(uint32_t),
                              .base_vertex = (uint32_t)mesh->vertex_count};
    check(glb, sp_geometry_decode(geometry, SP_UNIT_PART, part, &output));
    mesh->vertex_count += extent.vertex_count;
    mesh->index_count += extent.index_count;
}

Mesh load_mesh(Glb* glb, const Json* entry, float max_error) {
    Mesh mesh = {0};
    const Json* primitives = json_get(entry, "primitives");
    for (size_t p = 0; p < json_count(primitives); ++p) {
        const sp_encoded encoded = glb_primitive(glb, json_at(primitives, p));
        if (encoded.mode != 4) {
            continue; /* points or lines */
        }
        sp_geometry* geometry = sp_geometry_open(&encoded, NULL);
        check(glb, geometry ? SP_OK : SP_FAILED);
        uint32_t* parts = resize(glb, NULL, sp_encoded_part_count(&encoded) * sizeof(uint32_t));
        size_t part_count = 0;
        check(glb, sp_encoded_cut(&encoded, max_error, parts, &part_count));
        for (size_t i = 0; i < part_count; ++i) {
            add_part(glb, geometry, parts[i], &mesh);
        }
        free(parts);
        sp_geometry_close(geometry);
    }
    return mesh;
}
