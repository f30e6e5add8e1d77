# CRDs for a test cluster. They do not replace liken's: they check little more than
# types, which leaves the rest to the webhook. Never apply them to a liken cluster.
#
# Every field that the operator reads has its type here. One stored value of the wrong
# type would keep its cache from listing the whole kind.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: machinedisruptionbudgets.liken.sh
spec:
  group: liken.sh
  scope: Cluster
  names:
    kind: MachineDisruptionBudget
    plural: machinedisruptionbudgets
    shortNames: [mdb]
    categories: [liken]
  versions:
    - name: v1alpha1
      served: true
      storage: true
      subresources:
        status: {}
      additionalPrinterColumns:
        - {name: Max, type: integer, jsonPath: .spec.maxUnavailable}
        - {name: Selected, type: integer, jsonPath: .status.selected}
        - {name: Unavailable, type: integer, jsonPath: .status.unavailable}
        - {name: Allowed, type: integer, jsonPath: .status.allowed}
        - {name: Age, type: date, jsonPath: .metadata.creationTimestamp}
      schema:
        openAPIV3Schema:
          type: object
          properties:
            spec:
              type: object
              properties:
                maxUnavailable: {type: integer, format: int64}
                selector:
                  x-kubernetes-map-type: atomic
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
                  properties:
                    matchLabels: {type: object, additionalProperties: {type: string}}
                    matchExpressions:
                      type: array
                      items:
                        type: object
                        x-kubernetes-preserve-unknown-fields: true
                        properties:
                          key: {type: string}
                          operator: {type: string}
                          values: {type: array, items: {type: string}}
            status:
              type: object
              x-kubernetes-preserve-unknown-fields: true
              properties:
                observedGeneration: {type: integer, format: int64}
                selected: {type: integer, format: int64}
                unavailable: {type: integer, format: int64}
                allowed: {type: integer, format: int64}
                conditions:
                  type: array
                  # Lets each controller apply its own condition and keep the others.
                  x-kubernetes-list-type: map
                  x-kubernetes-list-map-keys: [type]
                  items:
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                    required: [type]
                    properties:
                      type: {type: string}
                      status: {type: string}
                      reason: {type: string}
                      message: {type: string}
                      observedGeneration: {type: integer, format: int64}
                      lastTransitionTime: {type: string, format: date-time}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: machines.liken.sh
spec:
  group: liken.sh
  scope: Cluster
  names: {kind: Machine, plural: machines, categories: [liken]}
  versions:
    - name: v1alpha1
      served: true
      storage: true
      subresources:
        status: {}
      additionalPrinterColumns:
        - {name: Phase, type: string, jsonPath: .status.phase}
        - {name: Age, type: date, jsonPath: .metadata.creationTimestamp}
      schema:
        openAPIV3Schema:
          type: object
          x-kubernetes-preserve-unknown-fields: true
          properties:
            spec:
              type: object
              x-kubernetes-preserve-unknown-fields: true
              properties:
                rebootPolicy: {type: string}
            status:
              type: object
              x-kubernetes-preserve-unknown-fields: true
              properties:
                phase: {type: string}
                boot:
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
                  properties:
                    time: {type: string, format: date-time}
                version:
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
                  properties:
                    liken: {type: string}
                conditions:
                  type: array
                  items:
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                    properties:
                      type: {type: string}
                      status: {type: string}
                      reason: {type: string}
                      message: {type: string}
                      observedGeneration: {type: integer, format: int64}
                      lastTransitionTime: {type: string, format: date-time}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: clusters.liken.sh
spec:
  group: liken.sh
  scope: Cluster
  names: {kind: Cluster, plural: clusters, categories: [liken]}
  versions:
    - name: v1alpha1
      served: true
      storage: true
      subresources:
        status: {}
      additionalPrinterColumns:
        - {name: Leaders, type: string, jsonPath: .spec.leaders}
        - {name: Age, type: date, jsonPath: .metadata.creationTimestamp}
      schema:
        openAPIV3Schema:
          type: object
          x-kubernetes-preserve-unknown-fields: true
          properties:
            spec:
              type: object
              x-kubernetes-preserve-unknown-fields: true
              properties:
                leaders: {type: array, items: {type: string}}
                version: {type: string}
            status:
              type: object
              x-kubernetes-preserve-unknown-fields: true
              properties:
                rebootTurns:
                  type: array
                  items:
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                    properties:
                      machine: {type: string}
                      machineResourceVersion: {type: string}
                      since: {type: string, format: date-time}
                      disruptions: {type: array, items: {type: string}}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: disruptions.liken.sh
spec:
  group: liken.sh
  scope: Cluster
  names: {kind: Disruption, plural: disruptions, categories: [liken]}
  versions:
    - name: v1alpha1
      served: true
      storage: true
      subresources:
        status: {}
      additionalPrinterColumns:
        - {name: Machine, type: string, jsonPath: .spec.machine}
        - {name: Age, type: date, jsonPath: .metadata.creationTimestamp}
      schema:
        openAPIV3Schema:
          type: object
          x-kubernetes-preserve-unknown-fields: true
          properties:
            spec:
              type: object
              x-kubernetes-preserve-unknown-fields: true
              properties:
                machine: {type: string}
                requester: {type: string}
                kind: {type: string}
                reason: {type: string}
                hash: {type: string}
                approvedHash: {type: string}
                hold: {type: boolean}
                keepBootNext: {type: boolean}
            status:
              type: object
              x-kubernetes-preserve-unknown-fields: true
              properties:
                conditions:
                  type: array
                  items:
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                    properties:
                      type: {type: string}
                      status: {type: string}
                      reason: {type: string}
                      message: {type: string}
                      observedGeneration: {type: integer, format: int64}
                      lastTransitionTime: {type: string, format: date-time}
