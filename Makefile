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

.PHONY: tables figures checks descent all dist diff build test test-slurm lint bench generate install clean

tables figures checks descent all: build
	@bin/phaselab run $@ $(FLAGS)

diff: build
	@bin/phaselab diff $(FLAGS)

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
