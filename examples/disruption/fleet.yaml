# A fleet in the middle of an upgrade, cut down to the fields that a sweep reads.
# Its budgets are in ../manifests/disruption-budgets.yaml.
apiVersion: liken.sh/v1alpha1
kind: Cluster
metadata: {name: harbour}
spec:
  leaders: [control-1, control-2, control-3]
status:
  rebootTurns:
    - {machine: db-1, machineResourceVersion: "310", since: "2026-05-04T09:10:00Z", disruptions: [db-1.machine-operator]}
---
apiVersion: liken.sh/v1alpha1
kind: Machine
metadata: {name: control-1, resourceVersion: "320", labels: {pool: control, rack: east}}
spec: {rebootPolicy: Auto}
status: {phase: UpdatePending}
---
apiVersion: liken.sh/v1alpha1
kind: Machine
metadata: {name: control-2, resourceVersion: "321", labels: {pool: control, rack: west}}
spec: {rebootPolicy: Auto}
status: {phase: UpdatePending}
---
apiVersion: liken.sh/v1alpha1
kind: Machine
metadata: {name: control-3, resourceVersion: "322", labels: {pool: control, rack: west}}
spec: {rebootPolicy: Auto}
status: {phase: UpdatePending}
---
apiVersion: liken.sh/v1alpha1
kind: Machine
metadata: {name: db-1, resourceVersion: "323", labels: {pool: database, rack: east}}
spec: {rebootPolicy: Auto}
status:
  phase: Updating
  conditions:
    - {type: RebootApproved, status: "True", reason: DisruptionBudgetAllows, lastTransitionTime: "2026-05-04T09:10:00Z"}
---
apiVersion: liken.sh/v1alpha1
kind: Machine
metadata: {name: db-2, resourceVersion: "324", labels: {pool: database, rack: west}}
spec: {rebootPolicy: Auto}
status: {phase: UpdatePending}
---
apiVersion: liken.sh/v1alpha1
kind: Machine
metadata: {name: db-3, resourceVersion: "325", labels: {pool: database, rack: east}}
spec: {rebootPolicy: Auto}
status: {phase: UpdatePending}
---
apiVersion: liken.sh/v1alpha1
kind: Machine
metadata: {name: web-1, resourceVersion: "326", labels: {pool: web, rack: east}}
spec: {rebootPolicy: Auto}
status: {phase: UpdatePending}
---
apiVersion: liken.sh/v1alpha1
kind: Machine
metadata: {name: web-2, resourceVersion: "327", labels: {pool: web, rack: west}}
spec: {rebootPolicy: Auto}
status:
  phase: Downloading
  conditions:
    - {type: VersionConverged, status: "False", reason: Downloading, lastTransitionTime: "2026-05-04T09:02:00Z"}
---
apiVersion: liken.sh/v1alpha1
kind: Machine
metadata: {name: web-3, resourceVersion: "328", labels: {pool: web, rack: west}}
spec: {rebootPolicy: Manual}
status: {phase: UpdatePending}
---
apiVersion: liken.sh/v1alpha1
kind: Disruption
metadata: {name: control-1.machine-operator, creationTimestamp: "2026-05-04T09:01:00Z"}
spec: {machine: control-1, requester: liken.sh/machine-operator, kind: Reboot, hash: b7e41c90aa52f3d8}
---
apiVersion: liken.sh/v1alpha1
kind: Disruption
metadata: {name: control-2.machine-operator, creationTimestamp: "2026-05-04T09:01:00Z"}
spec: {machine: control-2, requester: liken.sh/machine-operator, kind: Reboot, hash: b7e41c90aa52f3d8}
---
apiVersion: liken.sh/v1alpha1
kind: Disruption
metadata: {name: control-3.machine-operator, creationTimestamp: "2026-05-04T09:01:00Z"}
spec: {machine: control-3, requester: liken.sh/machine-operator, kind: Reboot, hash: b7e41c90aa52f3d8}
---
apiVersion: liken.sh/v1alpha1
kind: Disruption
metadata: {name: db-1.machine-operator, creationTimestamp: "2026-05-04T09:00:00Z"}
spec: {machine: db-1, requester: liken.sh/machine-operator, kind: Reboot, hash: b7e41c90aa52f3d8}
---
apiVersion: liken.sh/v1alpha1
kind: Disruption
metadata: {name: db-2.machine-operator, creationTimestamp: "2026-05-04T09:00:00Z"}
spec: {machine: db-2, requester: liken.sh/machine-operator, kind: Reboot, hash: b7e41c90aa52f3d8}
---
apiVersion: liken.sh/v1alpha1
kind: Disruption
metadata: {name: db-3.machine-operator, creationTimestamp: "2026-05-04T09:00:00Z"}
spec: {machine: db-3, requester: liken.sh/machine-operator, kind: Reboot, hash: b7e41c90aa52f3d8}
---
apiVersion: liken.sh/v1alpha1
kind: Disruption
metadata: {name: web-1.machine-operator, creationTimestamp: "2026-05-04T09:02:00Z"}
spec: {machine: web-1, requester: liken.sh/machine-operator, kind: Reboot, hash: b7e41c90aa52f3d8}
---
apiVersion: liken.sh/v1alpha1
kind: Disruption
metadata: {name: web-2.machine-operator, creationTimestamp: "2026-05-04T09:02:00Z"}
spec: {machine: web-2, requester: liken.sh/machine-operator, kind: Reboot, hash: b7e41c90aa52f3d8}
---
apiVersion: liken.sh/v1alpha1
kind: Disruption
metadata: {name: web-3.machine-operator, creationTimestamp: "2026-05-04T09:02:00Z"}
spec: {machine: web-3, requester: liken.sh/machine-operator, kind: Reboot, hash: b7e41c90aa52f3d8}
