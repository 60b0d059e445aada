# Plain glTF that any viewer opens. `scenepress decompress` runs this.
nodes:
  - use: import
  - use: decode
  - use: export
