# DGF blocks that stay within meshlets, with fixed-size attribute words.
nodes:
  - use: import
  - use: meshletize
  - use: dgf
  - use: octahedral
  - use: diamond
  - use: half-uv
  - use: export
