// The words at the start of a primitive's GPU data. docs/shaders.md lays them out. Compiled as C++ too.

// Of the primitive.
const uint sp_at_clusters = 0u;
const uint sp_at_triangles = 1u;
const uint sp_at_attributes = 2u;
const uint sp_at_first_triangles = 3u; // where there is a word for each cluster
const uint sp_at_roles = 4u;           // those of its attributes
const uint sp_at_streams = 5u;         // the topology, the storage and then the attributes

// Of each stream.
const uint sp_at_type = 0u; // its key, or 0 for no stream
const uint sp_at_data = 1u;
const uint sp_at_stride = 2u;
const uint sp_at_offsets = 3u; // two words, with 16 bits for each field
const uint sp_at_widths = 5u;  // a byte for each field
const uint sp_at_meaning = 6u; // a byte for the role, and one for the components
const uint sp_at_base = 7u;    // the attribute that it needs, plus 1
const uint sp_at_params = 8u;
const uint sp_stream_words = 24u;

// The roles of attributes, as bits of SpWholeVertex.present. Others have 0.
const uint SP_POSITION = 1u;
const uint SP_NORMAL = 2u;
const uint SP_TANGENT = 4u;
const uint SP_TEXCOORD_0 = 8u;
const uint SP_TEXCOORD_1 = 16u;
const uint SP_COLOR_0 = 32u;
const uint SP_JOINTS_0 = 64u;
const uint SP_WEIGHTS_0 = 128u;

// A plain index list is given as clusters of this many triangles, each with three vertices of its own.
const uint sp_listed_triangles = 21u;
