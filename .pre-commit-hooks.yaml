# A commit holds any few files of any clusters, so each is checked on its own.
- id: machinespec
  name: machinespec
  description: Check machine and cluster manifests. Other kinds are skipped.
  entry: machinespec check --each
  language: golang
  files: \.(ya?ml|json)$
  require_serial: true

- id: machinespec-kmetal-values
  name: machinespec (kMetal chart values)
  description: Check values files of the kmetal-operator chart.
  entry: machinespec check --each --as kmetal-values
  language: golang
  files: (^|/)kmetal[-/]values\.ya?ml$
  require_serial: true
