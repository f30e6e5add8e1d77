apiVersion: example.com/v1
kind: FlavorList
metadata:
  name: bought
flavors: [m2.xlarge, m2.2xlarge]
