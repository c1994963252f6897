version: "3"

tasks:
  build:
    desc: Build bin/ocw-doc
    cmd: go build -o bin/ocw-doc ./cmd/ocw-doc
  test:
    desc: Run every Go test
    cmd: go test ./...
  lint:
    desc: Run the linters and type checkers
    cmds:
      - go vet ./...
      - golangci-lint run
  bench:
    desc: Run the benchmarks
    cmd: go test -run '^$' -bench . -benchmem ./...
  generate:
    desc: Write the reference pages, JSON Schemas and example documents again
    cmd: go generate ./...
  release:
    desc: Build archives with checksums for Linux, macOS and Windows into dist/
    cmd: .ci/release {{.CLI_ARGS}}
