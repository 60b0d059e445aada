// The records and limits that the runtime and its shaders share. Compiled as both C++ and GLSL.

const uint SP_LANES = 32u; // invocations that share one cluster; also the clusters in a task
const uint SP_PAGE = 256u; // tasks that one workgroup culls
const uint SP_EXPAND_CLUSTERS = 4u; // clusters that one workgroup expands
const uint SP_MAX_BUCKET_TASKS = (1u << 22u) - SP_PAGE; // Vulkan's least limit for one mesh-shading call
const uint SP_NONE = 0xffffffffu;

// A primitive is an array of streams: these two, then its attributes in order.
const uint SP_TOPOLOGY = 0u;
const uint SP_STORAGE = 1u;
const uint SP_FIRST_ATTRIBUTE = 2u;

struct SpStream {
    uint64_t data;
    uint stride;
    uint count;
    uvec4 offsets;
    uvec4 widths;
    SpParams params;
    uint target; // of a morph target's attribute
    uint moves;  // 0, 1 and 2 for its POSITION, NORMAL and TANGENT
    uvec2 padding;
};

struct SpInstance {
    vec4 rows[3]; // of the transform to the world
    uvec4 data;   // an application's own; for a node: first joint, joint count, first morph weight, 1 if hidden
};

// Around a group of clusters, or a primitive that has none.
struct SpBox {
    vec3 center;
    uint narrow; // a bit for each of the group's clusters that has at most SP_LANES vertices
    vec3 extent;
    uint wide; // and for each of the others
};

// One primitive with a run of instances. A task is one group of clusters of one instance.
struct SpDraw {
    uint64_t streams;
    uint64_t boxes; // one for each group
    uint first_task;
    uint groups;
    uint first_instance;
    uint instance_count;
    uint bucket;
    uint material;
    uint triangles;
    float reach; // how far a deformation may move a vertex, or SP_UNBOUNDED
};

const float SP_UNBOUNDED = 3e38f;

// With SP_LEVELS, `group` is a node, or SP_LEAF and a leaf. Once a leaf is chosen, `id` has a bit for each of its
// clusters to draw.
struct SpTask {
    uint id;
    uint draw;
    uint instance;
    uint group;
};

// The start of a list of tasks, with the indirect dispatch that has an invocation for each.
struct SpList {
    uvec3 workgroups;
    uint count;
};

// Levels of detail: see level_index.hpp. A sphere is its center and radius.
const uint SP_LEAF = 0x80000000u;
const uint SP_LEAF_TRIANGLES = 256u;

struct SpNode {
    vec4 sphere;
    float error;
    uint first; // of the nodes below it, or SP_LEAF and the first of the leaves
    uint count;
    uint padding;
};

struct SpGroup {
    vec4 reach;  // that of its parents
    float error; // theirs too, or SP_UNBOUNDED for roots
    uint resident;
    uint first_leaf;
    uint leaf_count;
};

struct SpLeaf {
    vec4 bounds;
    uint64_t streams;
    uint first; // cluster or triangle of those streams
    uint count;
    uint group;
    uint children; // a group, or SP_NONE
    uint level;
    uint part;
};

// What draw.task hands to a mesh shader.
struct SpPayload {
    uint64_t streams;
    uint64_t instance_address;
    uint task;
    uint instance;
    uint material;
    uint level; // of detail
    uint clusters[SP_LANES];
};

// Bucket flags.
const uint SP_MIRRORED = 1u;
const uint SP_DOUBLE_SIDED = 2u;
const uint SP_TRANSLUCENT_BUCKET = 4u;
const uint SP_APPLICATION_INSTANCES = 8u;
const uint SP_INDEXED = 16u;
const uint SP_TASK_STAGE = 32u;
const uint SP_NO_NARROW = 64u; // such clusters are left to another bucket
const uint SP_NO_WIDE = 128u;
const uint SP_NO_DENSE = 256u; // tasks with few pixels for each cluster
const uint SP_ONLY_DENSE = 512u; // which are drawn into the visibility image
const uint SP_LEVELS = 65536u; // its tasks are the leaves of a cut, which each frame finds anew
// Pass flags.
const uint SP_REPLAY = 1024u; // draw what was visible
const uint SP_FROZEN = 2048u;
const uint SP_TEST_VIEW = 4096u;
const uint SP_TEST_DEPTH = 8192u; // of what was visible, which has been drawn
const uint SP_COUNT = 16384u;
const uint SP_MIRRORED_VIEW = 32768u;
const uint SP_CHOSEN = 131072u; // see spread.comp
const uint SP_FORWARD_DEPTH = 262144u; // the depth image is 0 at the near plane

// A texel of the visibility image is two words. The first is the task's id times SP_LANES plus the cluster's place
// in it, or SP_NONE. The second has a byte for each corner's vertex, and this flag.
const uint SP_ID_FRONT = 0x1000000u;

// The draws of one indirect call. The first four members are written by compact.comp or launch.comp. With
// SP_LEVELS and SP_INDEXED they are a VkDrawIndirectCommand.
struct SpBucket {
    uvec3 workgroups;
    uint task_count;
    uint first_page;
    uint end_page;
    uint tasks_per_workgroup;
    uint flags;
    uint cluster_type; // with SP_LEVELS: which choose.comp knows it
    uint first_leaf;   // and where its tasks start in the cut
    uvec2 padding;
};

// A VkDrawIndexedIndirectCommand.
struct SpIndexedCommand {
    uint index_count;
    uint instance_count;
    uint first_index;
    uint vertex_offset;
    uint first_instance;
};

struct SpStatistics {
    uint64_t triangles; // in the clusters and primitives that were kept
};

const uint SP_BASE_COLOR_MAP = 0u;
const uint SP_METALLIC_ROUGHNESS_MAP = 1u;
const uint SP_NORMAL_MAP = 2u;
const uint SP_OCCLUSION_MAP = 3u;
const uint SP_EMISSIVE_MAP = 4u;
const uint SP_MAPS = 5u;

// Where a blended material is this opaque, it is drawn with the solid surfaces and hides what is behind it.
const float SP_SOLID_ALPHA = 0.99f;

struct SpMap {
    vec4 matrix; // two columns
    vec2 offset;
    uint image; // or SP_NONE
    uint uv;    // among the sets that the material uses
};

struct SpMaterial {
    vec4 base_color;
    vec3 emissive;
    float alpha_cutoff;
    float metallic;
    float roughness;
    float normal_scale;
    float occlusion_strength;
    uint unlit;
    uint padding[3];
    SpMap maps[SP_MAPS];
};

const uint SP_PYRAMID_LEVELS = 16u;

// Positions are relative to `origin`, near the eye, so that far from the world's origin they stay precise.
struct SpFrame {
    mat4 to_clip;
    mat4 from_clip;
    vec4 origin;
    vec4 eye;   // homogeneous: w is 0 for an orthographic view
    vec4 light; // towards it
    vec2 size;
    float snap; // how far the rasterizer may move a vertex, in pixels
    float parity; // -1 for a mirrored view, such as a reflection's
    float dense_area; // VisibilityPass::max_area
    float pixel_error; // the most that a level of detail may show
    float zoom; // the share of the picture's height that a unit takes, at a distance of 1 if that matters
    float near_plane; // its distance
    uint list_capacity;
    uint history_mask;
    uvec4 levels[SP_PYRAMID_LEVELS]; // each one's start, width and height
    uint64_t draws;
    uint64_t task_draws;
    uint64_t buckets;
    uint64_t commands;
    uint64_t tasks;
    uint64_t visible; // a word for each task, with a bit for each cluster
    uint64_t chosen;  // the same for what this pass draws
    uint64_t kept;
    uint64_t page_counts;
    uint64_t pyramid;
    uint64_t statistics;
    uint64_t lists[3];
    uint64_t cut; // the tasks of the last of those to be written
    uint64_t marks; // a word for each task of a list
    uint64_t seen;
    uint64_t list_counts; // one for each page
    uint64_t history;
    uint64_t overflow;
    uint64_t nodes;
    uint64_t groups;
    uint64_t leaves;
    uint64_t wants; // for each group, the most pixels that its absence may show, or 0; null without streaming
    uint64_t materials;
    uint64_t instances;
    uint64_t joints;
    uint64_t weights;
    uint64_t application_instances;
    uint64_t application_data;
};

struct SpPass {
    uint flags;
    uint bucket;
    uint first_task;
    uint end_task;
    uint first_draw;
    uint level;
    uint source; // lists
    uint target;
};

// For the passes that work on one primitive.
struct SpJob {
    uint64_t streams;
    uint64_t target;     // boxes or indices
    uint64_t attributes; // an array with the address of each stream's floats
    uint64_t starts;     // each cluster's first vertex and triangle
    uint vertex_count;
    uint index_count;
    uint first_workgroup;
    uint padding;
};

// The jobs of one dispatch of expand.glsl.
struct SpBatch {
    uint64_t jobs;
    uint64_t owners; // each workgroup's job
    uint workgroups;
};
