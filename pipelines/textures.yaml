# The default pipeline, with textures as BC7: a quarter of the GPU memory, but more disk than JPEG.
nodes:
  - use: import
  - use: weld
  - use: octahedral
  - use: diamond
  - use: half-uv
  - use: dgf
  - use: attribute-pack
  - use: bc7
  - use: export
