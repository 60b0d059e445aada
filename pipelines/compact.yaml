# The least GPU memory, in clusters laid out for mesh shaders. It keeps the same values as the default pipeline.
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
  - use: export
