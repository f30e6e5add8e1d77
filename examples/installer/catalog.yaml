# What is left out keeps its default. A list replaces the whole list.
availableModes: [single-node, hyperconverged-init, hyperconverged-join]
region: hall-a
upgradesMirrorUrl: https://mirror.example.com/releases
storageNetwork:
  vlan: 290
overlayNetwork:
  vlan: 291
