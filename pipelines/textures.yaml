# The default pipeline, with textures as BC7: a quarter of the GPU memory, but more disk than JPEG.
nodes:
  - use: import
  - use: octahedral
  - use: diamond
  - use: half-uv
  - use: weld # here it also merges the vertices that rounding made equal
  - use: dgf
  - use: attribute-pack
  - use: bc7
  - use: export
