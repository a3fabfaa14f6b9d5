# A headless team member. From the repository's top level:
#   docker build -f packaging/server/Dockerfile -t muniment .
FROM python:3.11-slim AS build
COPY . /source
RUN python -m venv /opt/muniment \
    && /opt/muniment/bin/pip install --no-cache-dir --constraint /source/packaging/requirements.lock /source \
    && /opt/muniment/bin/pip uninstall --yes pyside6-essentials shiboken6 qtawesome

FROM python:3.11-slim
RUN apt-get update \
    && apt-get install --yes --no-install-recommends git openssh-client \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --create-home --uid 10001 muniment \
    && install --directory --owner muniment --mode 700 /data
COPY --from=build /opt/muniment /opt/muniment
ENV PATH=/opt/muniment/bin:$PATH MUNIMENT_HOME=/data/home
USER muniment
WORKDIR /data
VOLUME /data
EXPOSE 8765
ENTRYPOINT ["muniment"]
CMD ["serve", "--host", "0.0.0.0"]
