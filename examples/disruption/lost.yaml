# One more database machine, which has failed.
apiVersion: liken.sh/v1alpha1
kind: Machine
metadata: {name: db-4, labels: {pool: database, rack: west}}
status: {phase: Lost}
