# The one image of every Pendra container. Its context is the repository's root.
ARG GO_IMAGE=golang:1.27

FROM ${GO_IMAGE} AS build
WORKDIR /src
COPY . .
RUN CGO_ENABLED=0 go build -trimpath -ldflags='-s -w' -o /out/pendra ./cmd/pendra

# A new volume takes the owner and mode of its mount point, so no container has to start as root.
# PostgreSQL and NATS read their secrets as other users.
RUN set -e; mkdir -p /out/data/secrets /out/data/run; cd /out/data; \
    for service in gateway scout inbox curator writer responder analyst studio queue; do mkdir -m 0700 secrets/$service run/$service; done; \
    mkdir -m 0700 secrets/init secrets/admin; \
    mkdir -m 0755 secrets/postgres secrets/nats

FROM scratch
COPY --from=build /etc/ssl/certs/ca-certificates.crt /etc/ssl/certs/
COPY --from=build --chown=65532:65532 /out/data /data
COPY --from=build /out/pendra /usr/local/bin/
ENV PATH=/usr/local/bin PENDRA_DATA=/data
USER 65532:65532
ENTRYPOINT ["pendra"]
