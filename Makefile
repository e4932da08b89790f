# A thin front: bin/phaselab does all of this in any folder. PROFILE, SEED and JOBS pass through.
GO ?= go
GOLANGCI_LINT ?= golangci-lint
PYTHON ?= python3
FLAGS = $(strip $(if $(PROFILE),--profile $(PROFILE)) $(if $(SEED),--seed $(SEED)) $(if $(JOBS),--jobs $(JOBS)))
VERSION = $(shell git describe --tags --always --dirty 2>/dev/null)
export CGO_ENABLED = 0
# Lets go:embed follow a source file that is a symbolic link.
build install: export GODEBUG := $(GODEBUG),embedfollowsymlinks=1
# The seed of the property tests. RAPID_SEED=0 picks a fresh one.
export RAPID_SEED ?= 1

.PHONY: go-version tables figures checks descent all dist diff reference build test test-slurm lint bench generate install clean

tables figures checks descent all: build
	@bin/phaselab run $@ $(FLAGS)

diff: build
	@bin/phaselab diff $(FLAGS)

# An old go command would only complain of go.mod. A newer one fetches the right release by itself, if it may.
go-version:
	@found=$$($(GO) env GOVERSION 2>/dev/null); need=$$(sed -n 's/^go 1\.\([0-9]*\).*/\1/p' go.mod); \
	minor=$$(echo "$$found" | sed -n 's/.*go1\.\([0-9]*\).*/\1/p'); [ "$${minor:-0}" -ge "$$need" ] || { \
		echo "phaselab needs Go 1.$$need or later, and found $${found:-none that works}. Get it from https://go.dev/dl/" >&2; exit 1; }

build test test-slurm lint generate install dist: go-version

# The reference run is committed and embedded, and diff holds every rerun to it. Of the quick profile, only the numbers are kept.
reference: build
	rm -rf results/runs/reference
	bin/phaselab run all --out results/runs/reference --json $(if $(JOBS),--jobs $(JOBS))
	bin/phaselab run all --out results/runs/reference/quick --profile quick --json $(if $(JOBS),--jobs $(JOBS))
	cd results/runs/reference && rm -r provenance report.html quick/provenance quick/tables/values && find quick -type f ! -name '*.csv' -delete
	rm -rf results/reference && mv results/runs/reference results/reference

build:
	@$(GO) build -trimpath -o bin/ .

test:
	$(GO) test -count=1 ./...
	cd internal/numeric/_asm && $(GO) test ./...

# Needs root, and Debian's slurmd, slurmctld, slurm-client and munge.
test-slurm:
	$(GO) test -count=1 -tags slurm -run Slurm ./test/faults

lint:
	$(GOLANGCI_LINT) run ./...
	cd internal/numeric/_asm && $(GOLANGCI_LINT) run ./...
	cd examples/bootstrap && $(GOLANGCI_LINT) run ./...

# PYTHON needs numpy, scipy and lap. BENCH picks parts by name, as in BENCH=tables.
bench: build
	$(GO) run ./test/bench -python $(PYTHON) $(BENCH)

generate:
	cd internal/numeric/_asm && $(GO) generate ./...
	$(GO) test . -run TestDepsFile -update

install:
	$(GO) install -trimpath -ldflags "-X phaselab/pipeline/artifact.version=$(VERSION)" .

dist:
	.ci/dist

clean:
	rm -rf bin
