# Levels of detail, of which the runtime draws and loads only what the picture needs.
nodes:
  - use: import
  - use: octahedral
  - use: diamond
  - use: half-uv
  - use: weld
  - use: lod
  - use: compact
  - use: export
