nodes:
  - {host: hosts/a1.yaml, draft: founder.yaml}
  - {host: hosts/a2.yaml, draft: joiner.yaml}
  - {host: hosts/a3.yaml, draft: joiner.yaml}
