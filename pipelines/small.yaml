# The default pipeline with 12-bit positions.
nodes:
  - use: import
  - use: weld
  - use: octahedral
  - use: diamond
  - use: half-uv
  - use: dgf
    with: {bits: 12}
  - use: attribute-pack
  - use: export
