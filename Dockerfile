FROM docker.io/library/golang:1.26-bookworm AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
RUN go build -trimpath -buildvcs=false -ldflags='-s -w' -o /out/vetdiff ./cmd/vetdiff

FROM docker.io/library/debian:bookworm-slim
# Debian keeps only the newest version of a package, so a pinned one would soon fail to install.
# hadolint ignore=DL3008
RUN apt-get update \
 && apt-get install --yes --no-install-recommends ca-certificates git tini \
 && rm -rf /var/lib/apt/lists/* \
 && useradd --uid 10001 --create-home vetdiff \
 && install --directory --owner vetdiff /data \
 && git config --system safe.directory '*'
COPY --from=build /out/vetdiff /usr/local/bin/vetdiff
USER 10001
EXPOSE 8080
# tini reaps the helpers of a git process that ran out of time.
ENTRYPOINT ["tini", "--", "vetdiff"]
CMD ["--help"]
