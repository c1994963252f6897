FROM golang:1.26-bookworm AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
RUN CGO_ENABLED=0 go build -trimpath -ldflags '-s -w' -o /ocw-doc ./cmd/ocw-doc

FROM debian:bookworm-slim
RUN apt-get update \
 && apt-get install -y --no-install-recommends ca-certificates chromium fonts-dejavu-core poppler-utils tesseract-ocr tini \
 && rm -rf /var/lib/apt/lists/*
COPY --from=build /ocw-doc /usr/local/bin/ocw-doc
WORKDIR /work
# tini reaps the processes that Chromium leaves behind.
ENTRYPOINT ["tini", "--", "ocw-doc"]
