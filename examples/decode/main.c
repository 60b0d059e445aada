/* Draws a .glb file with the decode library alone. load.c has the calls; this file stands in for an engine,
 * with a rasteriser after Pineda, "A Parallel Algorithm for Polygon Rasterization" (1988). */
#include "load.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { SIDE = 512 };

/* Right, up and towards the viewer, who looks down from one side, without perspective. */
static const float camera[3][3] = {{0.8F, 0, -0.6F}, {-0.36F, 0.8F, -0.48F}, {0.48F, 0.6F, 0.64F}};

typedef struct Picture {
    Mesh* meshes;
    float low[2], high[2]; /* of the scene, as the viewer sees it */
    size_t triangles;
    float depth[SIDE][SIDE];
    uint8_t grey[SIDE][SIDE];
} Picture;

/* `w` is 1 for a point and 0 for a direction. */
static void to_view(const float world[16], const float v[3], float w, float seen[3]) {
    seen[0] = seen[1] = seen[2] = 0;
    for (int row = 0; row < 3; ++row) {
        const float placed =
            world[row] * v[0] + world[4 + row] * v[1] + world[8 + row] * v[2] + world[12 + row] * w;
        for (int axis = 0; axis < 3; ++axis) {
            seen[axis] += camera[axis][row] * placed;
        }
    }
}

static void frame_mesh(void* user, size_t index, const float world[16]) {
    Picture* picture = user;
    const Mesh* mesh = &picture->meshes[index];
    for (size_t v = 0; v < mesh->vertex_count; ++v) {
        float seen[3];
        to_view(world, mesh->vertices[v].position, 1, seen);
        for (int axis = 0; axis < 2; ++axis) {
            picture->low[axis] = fminf(picture->low[axis], seen[axis]);
            picture->high[axis] = fmaxf(picture->high[axis], seen[axis]);
        }
    }
}

typedef struct Corner {
    float x, y, z, light;
} Corner;

static Corner project(const Picture* picture, const float world[16], const Vertex* vertex) {
    float p[3], n[3];
    to_view(world, vertex->position, 1, p);
    to_view(world, (float[]){vertex->normal[0], vertex->normal[1], vertex->normal[2]}, 0, n);
    const float length = sqrtf(n[0] * n[0] + n[1] * n[1] + n[2] * n[2]);
    const float scale = SIDE / fmaxf(picture->high[0] - picture->low[0], picture->high[1] - picture->low[1]);
    return (Corner){SIDE * 0.5F + (p[0] - 0.5F * (picture->low[0] + picture->high[0])) * scale,
                    SIDE * 0.5F - (p[1] - 0.5F * (picture->low[1] + picture->high[1])) * scale, p[2] * scale,
                    length > 0 ? fabsf(n[2]) / length : 0.5F};
}

static float edge(Corner a, Corner b, float x, float y) {
    return (b.x - a.x) * (y - a.y) - (b.y - a.y) * (x - a.x);
}

static int pixel(float place) {
    return (int)fminf(fmaxf(place, 0), SIDE - 1);
}

static void draw_triangle(Picture* picture, Corner a, Corner b, Corner c) {
    const float area = edge(a, b, c.x, c.y);
    const int left = pixel(fminf(a.x, fminf(b.x, c.x))), right = pixel(fmaxf(a.x, fmaxf(b.x, c.x)));
    const int top = pixel(fminf(a.y, fminf(b.y, c.y))), bottom = pixel(fmaxf(a.y, fmaxf(b.y, c.y)));
    for (int y = top; y <= bottom && area != 0; ++y) {
        for (int x = left; x <= right; ++x) {
            const float at_x = (float)x + 0.5F, at_y = (float)y + 0.5F;
            const float u = edge(b, c, at_x, at_y) / area, v = edge(c, a, at_x, at_y) / area, w = 1 - u - v;
            const float z = u * a.z + v * b.z + w * c.z;
            if (u >= 0 && v >= 0 && w >= 0 && (picture->grey[y][x] == 0 || z > picture->depth[y][x])) {
                picture->depth[y][x] = z;
                picture->grey[y][x] = (uint8_t)(40 + 210 * fminf(u * a.light + v * b.light + w * c.light, 1));
            }
        }
    }
}

static void draw_mesh(void* user, size_t index, const float world[16]) {
    Picture* picture = user;
    const Mesh* mesh = &picture->meshes[index];
    for (size_t i = 0; i < mesh->index_count; i += 3, ++picture->triangles) {
        draw_triangle(picture, project(picture, world, &mesh->vertices[mesh->indices[i]]),
                      project(picture, world, &mesh->vertices[mesh->indices[i + 1]]),
                      project(picture, world, &mesh->vertices[mesh->indices[i + 2]]));
    }
}

int main(int argc, char** argv) {
    if (argc != 3 && argc != 4) {
        fprintf(stderr, "usage: draw SCENE.glb PICTURE.pgm [ERROR]\n");
        return 2;
    }
    static Picture picture;
    picture.low[0] = picture.low[1] = FLT_MAX;
    picture.high[0] = picture.high[1] = -FLT_MAX;

    Glb* glb = glb_read(argv[1]);
    const Json* meshes = json_get(glb_json(glb), "meshes");
    picture.meshes = calloc(json_count(meshes) + 1, sizeof(Mesh));
    glb_require(glb, picture.meshes != NULL, "out of memory");
    for (size_t i = 0; i < json_count(meshes); ++i) {
        picture.meshes[i] = load_mesh(glb, json_at(meshes, i), argc == 4 ? strtof(argv[3], NULL) : 0);
    }
    glb_visit(glb, frame_mesh, &picture);
    glb_visit(glb, draw_mesh, &picture);
    for (size_t i = 0; i < json_count(meshes); ++i) {
        free(picture.meshes[i].vertices);
        free(picture.meshes[i].indices);
    }
    free(picture.meshes);
    glb_free(glb);

    FILE* file = fopen(argv[2], "wb");
    if (!file || fprintf(file, "P5 %d %d 255\n", SIDE, SIDE) < 0 ||
        fwrite(picture.grey, sizeof(picture.grey), 1, file) != 1 || fclose(file) != 0) {
        perror(argv[2]);
        return 1;
    }
    printf("%s: %zu triangles drawn\n", argv[1], picture.triangles);
    return 0;
}
