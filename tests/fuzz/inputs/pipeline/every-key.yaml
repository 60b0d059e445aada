variables: {bits: 14, names: [a*, "b?"]}
plugins: []
nodes:
  - {use: import, id: a}
  - {use: import, id: b, with: {path: "{input.dir}/b.glb"}}
  - {use: merge, from: [a, b]}
  - use: prune
    with: {attributes: "{names}"}
  - &blocks
    use: dgf
    only: {material: [Leaf*], mesh: Tree}
    with: {bits: "{bits}", seams: false}
  - <<: *blocks
    id: rest
    from: merge
    except: {mesh: Rock}
  - {use: export, with: {path: "{output.dir}/{output.stem}.{bits}.glb"}}
