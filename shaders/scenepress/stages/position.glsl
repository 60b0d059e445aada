// Declares a stage's position. Clusters that touch may be drawn by different pipelines, which must place their
// common vertices alike to the last bit, or cracks open between them.
#ifdef SP_VERTEX_STAGE
invariant gl_Position;
#else
out gl_MeshPerVertexEXT {
    invariant vec4 gl_Position;
}
gl_MeshVerticesEXT[];
#endif
