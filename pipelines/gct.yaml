# gct's recipe, in its glTF dialect. The output must be a .gltf file.
nodes:
  - use: import
  - use: cut # the dialect has no levels of detail
  - use: weld
  - use: octahedral
    with: {bits: 20, adapt: false}
  - use: diamond
    with: {bits: 11, adapt: false}
  - use: half-uv
    with: {format: fixed-or-half}
  - use: dgf
    with: {bits: 12, max_triangles: 32, seams: false, decals: false, detail: false}
  - use: export
    with: {dialect: gct}
