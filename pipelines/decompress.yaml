# Plain glTF that any viewer opens. `scenepress decompress` runs this.
nodes:
  - use: import
  - use: decode
  - use: weld # DGF repeats a vertex in each block that uses it
    with: {keep_degenerate: true}
  - use: decode-textures
  - use: export
