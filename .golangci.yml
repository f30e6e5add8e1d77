version: "2"

linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - depguard
    - errchkjson
    - errorlint
    - forbidigo
    - gocognit
    - gocritic
    - gosec
    - intrange
    - misspell
    - modernize
    - nilerr
    - nolintlint
    - revive
    - testifylint
    - thelper
    - unconvert
    - unparam
    - usestdlibvars
    - usetesting
  settings:
    gocognit:
      min-complexity: 25
    gosec:
      # Reading the files that the user names is the product's job.
      excludes: [G304, G703]
    nolintlint:
      require-explanation: true
      require-specific: true
    depguard:
      rules:
        pure:
          files:
            - "${config-path}/finding/*.go"
            - "${config-path}/netplan/*.go"
            - "${config-path}/addressplan/*.go"
            - "${config-path}/machineclass/*.go"
            - "${config-path}/cpms/*.go"
            - "${config-path}/disruption/*.go"
            - "${config-path}/installer/*.go"
            - "${config-path}/kmetal/*.go"
            - "!$test"
          deny:
            - {pkg: os, desc: document packages are pure}
            - {pkg: io/fs, desc: document packages are pure}
            - {pkg: net/http, desc: document packages are pure}
            - {pkg: math/rand, desc: randomness is an argument}
            - {pkg: crypto/rand, desc: randomness is an argument}
            - {pkg: k8s.io/api/, desc: declare the few fields that are read}
            - {pkg: github.com/spf13/cobra, desc: only the commands use it}
            - {pkg: github.com/machinespec/machinespec$, desc: imports point one way}
            - {pkg: github.com/machinespec/machinespec/adapter, desc: imports point one way}
            - {pkg: github.com/machinespec/machinespec/machineclass, desc: document packages never import each other}
            - {pkg: github.com/machinespec/machinespec/cpms, desc: document packages never import each other}
            - {pkg: github.com/machinespec/machinespec/disruption, desc: document packages never import each other}
            - {pkg: github.com/machinespec/machinespec/installer, desc: document packages never import each other}
            - {pkg: github.com/machinespec/machinespec/kmetal, desc: document packages never import each other}
        internal:
          files: ["**/internal/**", "!$test"]
          deny:
            - {pkg: github.com/machinespec/machinespec$, desc: internal is the floor}
        kustomize:
          files: ["!**/adapter/gitops/**", "!$test"]
          deny:
            - {pkg: sigs.k8s.io/kustomize, desc: only package gitops links it}
    forbidigo:
      analyze-types: true
      forbid:
        - pattern: ^(time\.(Now|Since|Until|Sleep|After|Tick|NewTimer|NewTicker)|v1\.Now|net\.(Dial|Listen|Lookup|Interface).*|fmt\.Print.*)$
          msg: document packages are pure; time and facts are arguments
  exclusions:
    generated: strict
    presets: [std-error-handling]
    rules:
      - linters: [forbidigo]
        path-except: ^(finding|netplan|addressplan|machineclass|cpms|disruption|installer|kmetal)/
      - linters: [forbidigo]
        path: _test\.go$

formatters:
  enable: [gofumpt, goimports]
  settings:
    goimports:
      local-prefixes: [github.com/machinespec/machinespec]
