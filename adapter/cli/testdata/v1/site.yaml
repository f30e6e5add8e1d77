nodes:
  - host: hosts/east.yaml
    draft: draft.yaml
  - {host: ./hosts/west.yaml, draft: draft.yaml}
