# An image for render farms: plume without the preview. See docs/guides/building.md.
ARG DEBIAN=13

FROM debian:${DEBIAN}-slim AS build
WORKDIR /plume
ENV PLUME_PREVIEW=OFF
# The slim image drops /usr/share/doc, which holds the licence of the font that is built in.
RUN rm -f /etc/dpkg/dpkg.cfg.d/docker
# The packages come first, so that a change to the source does not install them again.
COPY scripts/common.sh scripts/packages.txt scripts/
RUN bash -ec 'source scripts/common.sh; install_missing run package'
COPY . .
RUN scripts/package

FROM debian:${DEBIAN}-slim
COPY --from=build /plume/build/plume_*.deb /tmp/
RUN apt-get update -qq \
    && DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends /tmp/plume_*.deb \
    && rm -rf /tmp/plume_*.deb /var/lib/apt/lists/*
WORKDIR /work
ENTRYPOINT ["plume"]
CMD ["--help"]
