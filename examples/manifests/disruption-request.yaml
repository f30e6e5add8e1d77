# A reboot of web-1, approved for the boot whose ID starts with the hash.
apiVersion: liken.sh/v1alpha1
kind: Disruption
metadata:
  name: web-1.firmware
spec:
  machine: web-1
  requester: firmware-updater
  kind: Reboot
  reason: Load the new network card firmware.
  hash: 5d1a09c7e3b24f68
  approvedHash: 5d1a09c7e3b2
