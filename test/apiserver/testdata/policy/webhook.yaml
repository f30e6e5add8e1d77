apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata: {name: policy}
webhooks:
  - name: policy.example.com
    admissionReviewVersions: [v1]
    sideEffects: None
    failurePolicy: Fail
    clientConfig:
      service: {namespace: default, name: policy, path: /}
    objectSelector:
      matchExpressions: [{key: unchecked, operator: DoesNotExist}]
    rules:
      - {apiGroups: [machine.openshift.io], apiVersions: [v1], resources: [controlplanemachinesets], operations: [CREATE, UPDATE]}
      - {apiGroups: [example.com], apiVersions: [v1], resources: [flavorlists], operations: [CREATE, UPDATE]}
