apiVersion: bitnami.com/v1alpha1
kind: SealedSecret
metadata:
  name: stackit
  namespace: machines
spec:
  encryptedData:
    project-id: c2VhbGVkIHNhbXBsZQ==
    serviceaccount.json: c2VhbGVkIHNhbXBsZQ==
    userData: c2VhbGVkIHNhbXBsZQ==
