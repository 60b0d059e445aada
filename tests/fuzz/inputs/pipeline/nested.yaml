nodes:
  - use: import
  - use: small.yaml
    with: {dgf.bits: 10}
  - {use: verify, from: [small, import]}
  - use: export
