apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - ../../base
  - stackit-secret.yaml
patches:
  - target:
      kind: MachineDisruptionBudget
    patch: |-
      - op: replace
        path: /spec/maxUnavailable
        value: "1" # The mistake in this example.
