apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - ../../base
patches:
  - path: large-workers.yaml

secretGenerator:
  - name: stackit
    namespace: machines
    options:
      disableNameSuffixHash: true
    literals: # Samples. Keep real ones out of git.
      - project-id=7c2a9e14-63d8-4b5f-8e07-a1f4c9d3b620
      - serviceaccount.json={}
      - userData=#cloud-config
