# Point clientConfig at wherever the operator runs, and add the caBundle of its certificate.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata:
  name: machinespec-operator
webhooks:
  - name: validate.machinespec.example.com
    admissionReviewVersions: [v1]
    sideEffects: None
    failurePolicy: Fail
    clientConfig:
      service: {namespace: machinespec-system, name: machinespec-operator, port: 9443, path: /validate}
    rules:
      - apiGroups: [liken.sh]
        apiVersions: [v1alpha1]
        resources: [machinedisruptionbudgets, disruptions]
        operations: [CREATE, UPDATE]
