# From the repository's root: docker build -f deploy/Dockerfile -t podium .
FROM python:3.11-slim-trixie AS build
RUN apt-get update && apt-get install -y --no-install-recommends postgresql-client-17
COPY pyproject.toml README.md requirements/run.txt /source/
COPY podium /source/podium
RUN python -m venv --without-pip /opt/podium \
    && pip --python /opt/podium/bin/python install --no-cache-dir -r /source/run.txt /source

FROM python:3.11-slim-trixie
# `podium backup` and `restore` need two of the client's programs, and not the Perl that it brings.
COPY --from=build /usr/lib/postgresql/17/bin/pg_dump /usr/lib/postgresql/17/bin/pg_restore /usr/local/bin/
RUN apt-get update && apt-get install -y --no-install-recommends libpq5 \
    && rm -rf /var/lib/apt/lists/* \
    && pg_dump --version && pg_restore --version \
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
