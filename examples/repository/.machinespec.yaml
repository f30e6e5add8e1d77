rules:
  - paths: ["clusters/*/stackit-secret.yaml"]
    ignore: [repository/unknown-value]
