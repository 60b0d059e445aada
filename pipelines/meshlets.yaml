# Classic meshlets with exact positions and compressed attributes.
nodes:
  - use: import
  - use: weld
  - use: meshletize
  - use: octahedral
  - use: diamond
  - use: half-uv
  - use: export
