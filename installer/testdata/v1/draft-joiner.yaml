mode: hyperconverged-join
cluster:
  joinAddress: 192.168.12.240:9443
  joinToken: not-a-real-token
  caFingerprint: sha256:aa11bb22cc33dd44ee55ff66aa11bb22cc33dd44ee55ff66aa11bb22cc33dd44
