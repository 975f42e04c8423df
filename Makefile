GO ?= go
DB ?= results.db
OUT ?= out
PREFIX ?= /usr/local
# For the wheel, its tests and the benchmarks' peers. The manual lists what each needs.
PYTHON ?= python3
BENCH ?= search forest sparse queries analyses svm reduce commands
# MIRROR=DIR or URL replaces the network; SKIP=a,b leaves data sets out.
FETCH = $(if $(MIRROR),--mirror '$(MIRROR)') $(if $(SKIP),--skip '$(SKIP)')
STUDIES = $(basename $(notdir $(wildcard study/builtin/*.toml)))
PAPERS = $(filter-out quick,$(STUDIES))

.PHONY: all build test lint reproduce results.db.example bench fuzz generate install dist clean
.PHONY: wheel library test-python bench-python

all: build
	bin/whichnorm run quick --db '$(DB)'

# Go knows what is out of date, so make always asks it. The flag makes --version
# name the commit even where GOFLAGS turns that off.
build:
	$(GO) build -buildvcs=auto -o bin/whichnorm ./cmd/whichnorm

test: lint
	$(GO) test ./...

# The generators are a module of their own, without staticcheck among its tools.
lint:
	@unformatted=$$("$$($(GO) env GOROOT)/bin/gofmt" -l .) && test -z "$$unformatted" || { echo "run gofmt -w on: $$unformatted"; exit 1; }
	$(GO) vet ./...
	$(GO) tool staticcheck ./...
	staticcheck=$$($(GO) tool -n staticcheck) && cd tools && $(GO) vet ./... && "$$staticcheck" ./...

# A study that lacks a data set fails the target, but only after the others have
# run and the results are written.
reproduce: build
	@status=0; \
	for study in $(PAPERS); do bin/whichnorm run $$study --db '$(DB)' $(FETCH) >/dev/null || status=1; done; \
	bin/whichnorm report --db '$(DB)' --out '$(OUT)' && \
	bin/whichnorm html --db '$(DB)' --out '$(OUT)/index.html' && \
	bin/whichnorm report claims-summary --db '$(DB)' && exit $$status

results.db.example: build
	GO='$(GO)' MIRROR='$(MIRROR)' SKIP='$(SKIP)' tools/example/build.sh $@ $(PAPERS)

# A forced OpenBLAS kernel would slow the peers.
bench: build
	@'$(PYTHON)' -c 'import faiss, pykdtree, scipy, sklearnex' 2>/dev/null || \
	{ echo "make bench needs PYTHON=a Python with numpy, scipy, scikit-learn, its Intel extension, pykdtree and faiss; see docs/reference/performance.md" >&2; exit 1; }
	@unset OPENBLAS_CORETYPE OPENBLAS_L2_SIZE; \
	for name in $(BENCH); do MIRROR='$(MIRROR)' SKIP='$(SKIP)' '$(PYTHON)' bench/$$name.py || exit; done

# GOOS, GOARCH and CC in the environment choose another platform.
wheel:
	GO='$(GO)' '$(PYTHON)' -m pip wheel --quiet --no-deps --no-index --no-build-isolation --wheel-dir dist .

# Lets Python import the package from python/, on Linux.
library:
	$(GO) build -buildmode=c-shared -o python/whichnorm/libwhichnorm.so ./cmd/libwhichnorm

test-python: build library
	'$(PYTHON)' -m ruff check
	'$(PYTHON)' -m mypy
	'$(PYTHON)' -m pytest

bench-python: library
	@unset OPENBLAS_CORETYPE OPENBLAS_L2_SIZE; '$(PYTHON)' bench/estimators.py

FUZZTIME ?= 5m
fuzz:
	@grep -r --include='*_test.go' -o '^func Fuzz[A-Za-z]*' . | while IFS=': ' read -r file _ target; do \
	$(GO) test "$$(dirname "$$file")" -run '^$$' -fuzz "^$$target\$$" -fuzztime $(FUZZTIME) -fuzzminimizetime 1x || exit; done

generate:
	$(GO) generate ./...

install: build
	tools/install.sh '$(DESTDIR)$(PREFIX)'

TARGETS ?= linux/amd64 linux/arm64 windows/amd64
dist: build
	@GO='$(GO)' PYTHON='$(PYTHON)' tools/dist.sh $(TARGETS)

clean:
	rm -rf bin dist
