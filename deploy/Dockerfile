# From the repository's root: docker build -f deploy/Dockerfile -t podium .
FROM python:3.11-slim-trixie AS build
# A backup needs programs of the server's own version, and only Postgres's repository has them all.
RUN apt-get update && apt-get install -y --no-install-recommends ca-certificates postgresql-common \
    && /usr/share/postgresql-common/pgdg/apt.postgresql.org.sh -y \
    && mkdir /clients && for major in 14 15 16 17 18; do \
        apt-get install -y --no-install-recommends "postgresql-client-$major" \
        && install -D -t "/clients/$major/bin" \
            "/usr/lib/postgresql/$major/bin/pg_dump" "/usr/lib/postgresql/$major/bin/pg_restore" \
        || exit 1; done \
    && apt-get download libpq5 && mv libpq5_*.deb /libpq5.deb
COPY pyproject.toml README.md requirements/run.txt /source/
COPY podium /source/podium
RUN python -m venv --without-pip /opt/podium \
    && pip --python /opt/podium/bin/python install --no-cache-dir -r /source/run.txt /source

FROM python:3.11-slim-trixie
# `podium backup` and `restore` need two of the client's programs, and not the Perl that it brings.
COPY --from=build /clients /usr/lib/postgresql
COPY --from=build /libpq5.deb /tmp/
RUN apt-get update && apt-get install -y --no-install-recommends /tmp/libpq5.deb \
    && rm -rf /var/lib/apt/lists/* /tmp/libpq5.deb \
    && for program in /usr/lib/postgresql/*/bin/*; do "$program" --version || exit 1; done \
    && ln -s /usr/lib/postgresql/18/bin/* /usr/local/bin/ \
    && useradd --uid 10001 --user-group --no-create-home --home-dir /data podium \
    && install -d -o podium -g podium -m 700 /data
COPY --from=build /opt/podium /opt/podium
ENV PATH=/opt/podium/bin:$PATH PODIUM_DATA_DIR=/data PODIUM_LOCAL_SERVERS=installed
USER 10001:10001
WORKDIR /data
EXPOSE 8000
HEALTHCHECK --interval=5s --timeout=5s --start-period=60s \
    CMD ["python", "-c", "import urllib.request as r; r.urlopen('http://127.0.0.1:8000/readyz')"]
ENTRYPOINT ["podium"]
CMD ["serve", "--host", "0.0.0.0"]
