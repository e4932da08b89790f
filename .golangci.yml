version: "2"
run:
  build-tags: [slurm]
linters:
  default: standard
  enable: [bodyclose, copyloopvar, errorlint, forbidigo, gocritic, intrange, misspell, modernize, nilerr, nolintlint, revive, unconvert, unparam, usetesting]
  settings:
    forbidigo:
      forbid:
        - pattern: ^math\.FMA$
          msg: it runs in software on a processor without FMA; write float64(a*b)+c
    staticcheck:
      dot-import-whitelist:
        - github.com/mmcloughlin/avo/build
        - github.com/mmcloughlin/avo/operand
        - github.com/mmcloughlin/avo/reg
  exclusions:
    presets: [std-error-handling]
    rules:
      - path: _asm/|^amd64/
        text: dot-imports
formatters:
  enable: [gofmt]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
