# The default pipeline with 12-bit positions.
nodes:
  - use: import
  - use: octahedral
  - use: diamond
  - use: half-uv
  - use: weld # here it also merges the vertices that rounding made equal
  - use: dgf
    with: {bits: 12}
  - use: attribute-pack
  - use: export
