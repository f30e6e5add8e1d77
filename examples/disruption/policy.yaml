budgets:
  - name: zones
    per: topology.kubernetes.io/zone
    maxUnavailable: 50%
  - name: search
    selector: {matchLabels: {pool: search}}
    maxUnavailable: 1
oneAtATime: topology.kubernetes.io/zone
windows:
  - {days: [Fri, Sat], start: "23:00", end: "01:00", timeZone: Europe/Madrid}
stallAfter: 45m
