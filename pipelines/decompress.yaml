# Plain glTF that any viewer opens. `scenepress decompress` runs this.
nodes:
  - use: import
  - use: cut # to the finest level of detail
  - use: decode
    with: {side_streams: false}
  - use: weld # DGF repeats a vertex in each block that uses it
    with: {keep_degenerate: true}
  - use: dedup # and in each primitive
  - use: decode-textures
  - use: export
