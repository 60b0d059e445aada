# DGF blocks with their attributes packed block by block. `scenepress compress` runs this.
nodes:
  - use: import
  - use: octahedral
  - use: diamond
  - use: half-uv
  - use: weld # here it also merges the vertices that rounding made equal
  - use: dgf
  - use: attribute-pack
  - use: export
