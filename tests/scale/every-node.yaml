# Every geometry node once, for `scenepress-scale nodes`.
nodes:
  - use: import
  - use: weld
  - use: octahedral
  - use: diamond
  - use: half-uv
  - use: dgf
  - use: attribute-pack
  - use: export
  - use: verify
  - use: stats
  - use: decode

  - use: normals
    from: weld
    with: {overwrite: true}
  - use: tangents
  - use: simplify
    from: weld
  - use: meshletize
    from: weld
  - use: dedup
  - use: prune
  - use: merge
    from: [decode, tangents, simplify, prune]
  - use: stats
    id: merged
