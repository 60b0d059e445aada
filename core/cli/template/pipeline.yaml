# scenepress run pipeline.yaml --plugin-path build -i sample.gltf -o sample.glb
nodes:
  - use: import
  - use: plugin-name
    with: {height: 0.5}
  - use: default.yaml
  - use: export
