#include "glb.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The head of each allocation, which keeps it aligned to 16. */
typedef union Owned {
    union Owned* next;
    char room[16];
} Owned;

struct Glb {
    const char* path;
    Json root;
    sp_bytes* buffers;
    Owned* owned;
};

void glb_require(const Glb* glb, int condition, const char* message) {
    if (!condition) {
        fprintf(stderr, "%s: %s\n", glb->path, message);
        exit(1);
    }
}

/* Zeros, with one more after them. */
static void* allocate(Glb* glb, size_t size) {
    Owned* block = calloc(1, sizeof(Owned) + size + 1);
    glb_require(glb, block != NULL, "out of memory");
    block->next = glb->owned;
    glb->owned = block;
    return block + 1;
}

static sp_bytes slice(const Glb* glb, sp_bytes bytes, size_t offset, size_t size) {
    glb_require(glb, bytes.data && offset <= bytes.size && size <= bytes.size - offset,
                "some bytes lie outside the file");
    return (sp_bytes){(const char*)bytes.data + offset, size};
}

/* What an object's byteOffset and byteLength name. */
static sp_bytes range_of(const Glb* glb, sp_bytes bytes, const Json* object) {
    return slice(glb, bytes, json_size(object, "byteOffset", 0), json_size(object, "byteLength", 0));
}

static const Json* item(const Glb* glb, const char* list, size_t index) {
    const Json* found = json_at(json_get(&glb->root, list), index);
    glb_require(glb, found != NULL, "an index in the JSON names nothing");
    return found;
}

static const Json* extension(const Json* object, const char* name) {
    return json_get(json_get(object, "extensions"), name);
}

/* ---- The file ---- */

static sp_bytes read_file(Glb* glb) {
    FILE* file = fopen(glb->path, "rb");
    const long size = file && fseek(file, 0, SEEK_END) == 0 ? ftell(file) : -1;
    glb_require(glb, size >= 0 && fseek(file, 0, SEEK_SET) == 0, "cannot open it");
    void* bytes = allocate(glb, (size_t)size);
    glb_require(glb, fread(bytes, 1, (size_t)size, file) == (size_t)size && fclose(file) == 0,
                "cannot read it");
    return (sp_bytes){bytes, (size_t)size};
}

static sp_bytes chunk_at(const Glb* glb, sp_bytes file, size_t offset) {
    uint32_t size = 0;
    memcpy(&size, slice(glb, file, offset, 8).data, sizeof(size));
    return slice(glb, file, offset + 8, size);
}

/* `coding` is a SCENEPRESS_codec. Our writer keeps within this limit on the size. */
static char* decode_bytes(Glb* glb, const Json* coding, sp_bytes binary, size_t size) {
    glb_require(glb, size <= ((size_t)256 << 20) + 2048 * binary.size, "it calls for too much memory");
    char* bytes = allocate(glb, size);
    const sp_status status =
        sp_decode_bytes(json_text(coding, "codec"), range_of(glb, binary, coding), bytes, size, NULL);
    glb_require(glb, status == SP_OK, sp_decode_error());
    return bytes;
}

Glb* glb_read(const char* path) {
    Glb start = {.path = path};
    Glb* glb = allocate(&start, sizeof(Glb));
    *glb = start;
    const sp_bytes file = read_file(glb);
    glb_require(glb, file.size >= 12 && memcmp(file.data, "glTF", 4) == 0, "it is not a .glb file");
    const sp_bytes json = chunk_at(glb, file, 12);
    const sp_bytes binary = 20 + json.size < file.size ? chunk_at(glb, file, 20 + json.size) : (sp_bytes){0};
    char* text = memcpy(allocate(glb, json.size), json.data, json.size);
    glb_require(glb, json_parse(text, &glb->root), "its JSON is broken");

    const Json* coding = extension(&glb->root, "SCENEPRESS_codec");
    if (coding) {
        text = decode_bytes(glb, coding, binary, json_size(coding, "decodedBytes", 0));
        json_free(&glb->root);
        glb_require(glb, json_parse(text, &glb->root), "its coded JSON is broken");
    }
    const Json* buffers = json_get(&glb->root, "buffers");
    glb->buffers = allocate(glb, json_count(buffers) * sizeof(sp_bytes));
    for (size_t i = 0; i < json_count(buffers); ++i) {
        const size_t size = json_size(json_at(buffers, i), "byteLength", 0);
        coding = extension(json_at(buffers, i), "SCENEPRESS_codec");
        glb_require(glb, i == 0 || coding, "it has buffers that this example cannot read");
        glb->buffers[i] = i == 0 ? binary : (sp_bytes){decode_bytes(glb, coding, binary, size), size};
    }
    return glb;
}

void glb_free(Glb* glb) {
    json_free(&glb->root);
    for (Owned* block = glb->owned; block;) {
        Owned* next = block->next;
        free(block);
        block = next;
    }
}

const Json* glb_json(const Glb* glb) {
    return &glb->root;
}

sp_bytes glb_view(const Glb* glb, size_t index) {
    const Json* view = item(glb, "bufferViews", index);
    const size_t buffer = json_size(view, "buffer", 0);
    item(glb, "buffers", buffer);
    return range_of(glb, glb->buffers[buffer], view);
}

/* ---- Primitives ---- */

/* An entry of SCENEPRESS_geometry's streams. */
static sp_encoded_stream encoded_stream(const Glb* glb, const Json* entry) {
    sp_encoded_stream stream = {.name = json_text(entry, "name"),
                                .type = json_text(entry, "type"),
                                .domain = json_text(entry, "domain"),
                                .count = json_size(entry, "count", 0),
                                .decoded_bytes = json_size(entry, "decodedBytes", 0)};
    const Json* params = json_get(entry, "params");
    for (size_t i = 0; i < json_count(params) && i < SP_PARAM_WORDS; ++i) {
        stream.params.words[i] = (uint32_t)json_to_size(json_at(params, i));
    }
    if (json_get(entry, "bufferView")) {
        stream.bytes = glb_view(glb, json_size(entry, "bufferView", 0));
    }
    return stream;
}

/* An accessor of scalars or vectors, without the gaps between its elements. */
static sp_encoded_stream plain_stream(Glb* glb, const char* name, const Json* index) {
    const Json* accessor = item(glb, "accessors", json_to_size(index));
    const char* shape = json_text(accessor, "type");
    glb_require(glb,
                shape && shape[0] != 'M' && json_get(accessor, "bufferView") && !json_get(accessor, "sparse"),
                "it has an accessor that this example cannot read");
    const uint32_t components = strncmp(shape, "VEC", 3) == 0 ? (uint32_t)(shape[3] & 7) : 1;
    const uint32_t type = (uint32_t)json_size(accessor, "componentType", 0);
    const uint32_t count = (uint32_t)json_size(accessor, "count", 0);
    const size_t size = (size_t)components * (type <= SP_UINT8 ? 1 : type <= SP_UINT16 ? 2 : 4);
    const size_t view = json_size(accessor, "bufferView", 0);
    const size_t stride = json_size(item(glb, "bufferViews", view), "byteStride", size);
    glb_require(glb, count > 0 && stride >= size && stride <= 252, "an accessor's count or stride is wrong");
    sp_bytes bytes =
        slice(glb, glb_view(glb, view), json_size(accessor, "byteOffset", 0), (count - 1) * stride + size);
    if (stride > size) {
        char* elements = allocate(glb, count * size);
        for (size_t i = 0; i < count; ++i) {
            memcpy(elements + i * size, (const char*)bytes.data + i * stride, size);
        }
        bytes = (sp_bytes){elements, count * size};
    }
    const sp_params params = {{type, components, json_number(accessor, "normalized", 0) != 0, 1}};
    return (sp_encoded_stream){
        .name = name, .type = SP_PLAIN, .params = params, .count = count, .bytes = bytes};
}

sp_encoded glb_primitive(Glb* glb, const Json* primitive) {
    const Json* geometry = extension(primitive, "SCENEPRESS_geometry");
    const Json* entries = geometry ? json_get(geometry, "streams") : json_get(primitive, "attributes");
    sp_encoded_stream* streams = allocate(glb, (json_count(entries) + 1) * sizeof(*streams));
    size_t count = 0;
    for (; count < json_count(entries); ++count) {
        const Json* entry = json_at(entries, count);
        streams[count] = geometry ? encoded_stream(glb, entry) : plain_stream(glb, entry->key, entry);
    }
    if (!geometry && json_get(primitive, "indices")) {
        streams[count++] = plain_stream(glb, "indices", json_get(primitive, "indices"));
    }
    return (sp_encoded){streams, count, json_text(geometry, "codec"),
                        (uint32_t)json_size(primitive, "mode", 4)};
}

/* ---- Nodes ---- */

static void multiply(const float a[16], const float b[16], float product[16]) {
    for (int i = 0; i < 16; ++i) {
        const float* column = b + i / 4 * 4;
        const float* row = a + i % 4;
        product[i] = row[0] * column[0] + row[4] * column[1] + row[8] * column[2] + row[12] * column[3];
    }
}

typedef struct Pose {
    float translation[3], rotation[4], scale[3];
} Pose;

static const Pose rest = {{0, 0, 0}, {0, 0, 0, 1}, {1, 1, 1}};

static void compose(const Pose* pose, float matrix[16]) {
    const float x = pose->rotation[0], y = pose->rotation[1], z = pose->rotation[2], w = pose->rotation[3];
    const float axes[3][3] = {{1 - 2 * (y * y + z * z), 2 * (x * y + z * w), 2 * (x * z - y * w)},
                              {2 * (x * y - z * w), 1 - 2 * (x * x + z * z), 2 * (y * z + x * w)},
                              {2 * (x * z + y * w), 2 * (y * z - x * w), 1 - 2 * (x * x + y * y)}};
    for (int i = 0; i < 16; ++i) {
        const int column = i / 4, row = i % 4;
        matrix[i] = row == 3      ? (float)(column == 3)
                    : column == 3 ? pose->translation[row]
                                  : axes[column][row] * pose->scale[column];
    }
}

static void read_numbers(const Json* node, const char* key, float* numbers, size_t count) {
    const Json* list = json_get(node, key);
    for (size_t i = 0; i < count && i < json_count(list); ++i) {
        numbers[i] = (float)json_at(list, i)->number;
    }
}

/* Returns whether the attribute has that instance. */
static int read_instance(Glb* glb, const Json* attributes, const char* name, size_t instance, float* numbers,
                         uint32_t count) {
    const Json* index = json_get(attributes, name);
    const sp_encoded_stream stream = index ? plain_stream(glb, name, index) : (sp_encoded_stream){0};
    if (instance >= stream.count) {
        return 0;
    }
    glb_require(glb, stream.params.words[0] == SP_FLOAT && stream.params.words[1] == count,
                "it has instances that are not floats");
    memcpy(numbers, (const char*)stream.bytes.data + instance * count * sizeof(float), count * sizeof(float));
    return 1;
}

typedef struct Walk {
    Glb* glb;
    GlbVisit visit;
    void* user;
    char* is_visited; /* of each node */
} Walk;

static void visit_mesh(const Walk* walk, const Json* node, const float world[16]) {
    const size_t mesh = json_size(node, "mesh", 0);
    item(walk->glb, "meshes", mesh);
    const Json* instances = json_get(extension(node, "EXT_mesh_gpu_instancing"), "attributes");
    if (!instances) {
        walk->visit(walk->user, mesh, world);
    }
    Pose pose = rest;
    for (size_t i = 0; read_instance(walk->glb, instances, "TRANSLATION", i, pose.translation, 3) +
                       read_instance(walk->glb, instances, "ROTATION", i, pose.rotation, 4) +
                       read_instance(walk->glb, instances, "SCALE", i, pose.scale, 3);
         ++i) {
        float local[16], placed[16];
        compose(&pose, local);
        multiply(world, local, placed);
        walk->visit(walk->user, mesh, placed);
    }
}

static void visit_nodes(const Walk* walk, const Json* nodes, const float parent[16], int depth) {
    for (size_t i = 0; i < json_count(nodes); ++i) {
        const size_t index = json_to_size(json_at(nodes, i));
        const Json* node = item(walk->glb, "nodes", index);
        glb_require(walk->glb, !walk->is_visited[index]++ && depth < 1000,
                    "its nodes are no tree, or too deep a one");
        Pose pose = rest;
        read_numbers(node, "translation", pose.translation, 3);
        read_numbers(node, "rotation", pose.rotation, 4);
        read_numbers(node, "scale", pose.scale, 3);
        float local[16], world[16];
        compose(&pose, local);
        read_numbers(node, "matrix", local, 16);
        multiply(parent, local, world);
        if (json_get(node, "mesh")) {
            visit_mesh(walk, node, world);
        }
        visit_nodes(walk, json_get(node, "children"), world, depth + 1);
    }
}

void glb_visit(Glb* glb, GlbVisit visit, void* user) {
    const Json* scene = json_at(json_get(&glb->root, "scenes"), json_size(&glb->root, "scene", 0));
    const Walk walk = {glb, visit, user, allocate(glb, json_count(json_get(&glb->root, "nodes")))};
    float identity[16];
    compose(&rest, identity);
    visit_nodes(&walk, json_get(scene, "nodes"), identity, 0);
}
