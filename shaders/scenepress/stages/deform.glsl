// What stands in for an application's deformation. It gets each vertex in the mesh's own space, and
// SpInstance::data.
void sp_deform(inout SpCorner corner, uvec4 data) {}
