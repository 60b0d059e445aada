# DGF blocks with their attributes packed block by block. `scenepress compress` runs this.
nodes:
  - use: import
  - use: weld
  - use: octahedral
  - use: diamond
  - use: half-uv
  - use: dgf
  - use: attribute-pack
  - use: export
