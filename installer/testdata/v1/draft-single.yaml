mode: single-node
profile: single-node
network: {topology: routed-host, floatingIpCidrs: [10.210.0.0/24]}
storage: {dataDisks: [/dev/sdc]}
