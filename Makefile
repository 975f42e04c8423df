GO ?= go
DB ?= results.db
OUT ?= out
# MIRROR=DIR or URL replaces the network; SKIP=a,b leaves data sets out.
FETCH = $(if $(MIRROR),--mirror '$(MIRROR)') $(if $(SKIP),--skip '$(SKIP)')
STUDIES = $(basename $(notdir $(wildcard study/builtin/*.toml)))
PAPERS = $(filter-out quick,$(STUDIES))

.PHONY: all build test lint reproduce results.db.example clean

all: build
	bin/whichnorm run quick --db '$(DB)'

# Go knows what is out of date, so make always asks it.
build:
	$(GO) build -o bin/whichnorm ./cmd/whichnorm

test: lint
	$(GO) test ./...

lint:
	@unformatted=$$("$$($(GO) env GOROOT)/bin/gofmt" -l .) && test -z "$$unformatted" || { echo "run gofmt -w on: $$unformatted"; exit 1; }
	$(GO) vet ./...
	$(GO) tool staticcheck ./...

# A study that lacks a data set fails the target, but only after the others have
# run and the tables are written.
reproduce: build
	@status=0; \
	for study in $(PAPERS); do bin/whichnorm run $$study --db '$(DB)' $(FETCH) || status=1; done; \
	bin/whichnorm report --db '$(DB)' --out '$(OUT)' && exit $$status

results.db.example: build
	GO='$(GO)' MIRROR='$(MIRROR)' SKIP='$(SKIP)' tools/example/build.sh $@ $(PAPERS)

clean:
	rm -rf bin dist
