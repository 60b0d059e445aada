# The smallest file. It is read into the same clusters as `compact` gives.
nodes:
  - use: import
  - use: octahedral
    optional: true
  - use: diamond
    optional: true
  - use: half-uv
    optional: true
  - use: weld # here it also merges the vertices that rounding made equal
    optional: true
  - use: compact
    optional: true
  - use: supercompress
  - use: export
