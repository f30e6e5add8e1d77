# An edit of one file can break any cluster that uses it, so the whole repository is checked.
- id: machinespec
  name: machinespec
  description: Check the repository's machine and cluster documents. Other kinds are skipped.
  entry: machinespec check .
  language: golang
  files: \.(ya?ml|json|env)$|(^|/)Kustomization$
  pass_filenames: false

- id: machinespec-kmetal-values
  name: machinespec (kMetal chart values)
  description: Check values files of the kmetal-operator chart.
  entry: machinespec check --each --as kmetal-values
  language: golang
  files: (^|/)kmetal[-/]values\.ya?ml$
  require_serial: true
