budgets:
  - name: racks
    per: example.com/rack
    maxUnavailable: 20%
  - name: storage
    selector:
      matchLabels: {pool: storage}
      matchExpressions:
        - {key: tier, operator: NotIn, values: [scratch]}
    maxUnavailable: 1
oneAtATime: example.com/room
windows:
  - {days: [Tue, Thu], start: "19:30", end: "01:00", timeZone: America/Toronto}
  - {start: "03:00", end: "04:00"}
stallAfter: 1h15m0s
