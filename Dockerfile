# Grades safely on a Mac or Windows. docs/security.md has the commands.
FROM python:3.12-slim

RUN apt-get update \
 && apt-get install --yes --no-install-recommends libseccomp2 \
 && rm -rf /var/lib/apt/lists/*

# Where the kernel has no Landlock, students' code runs as an unprivileged user and only file modes
# keep it out. A mounted folder's modes can't be trusted, so it sits below a folder that is root's.
RUN install -d -m 700 /private
# What exercises declare in `requires`. The built-in pack needs only PyMC.
ARG REQUIRES=pymc
ENV BAYESLAB_IMAGE_REQUIRES=$REQUIRES
COPY . /private/source
RUN python -m venv /opt/bayeslab \
 && /opt/bayeslab/bin/pip install --no-cache-dir /private/source $REQUIRES \
 && chmod -R go-rwx /opt/bayeslab/lib/python3*/site-packages/bayeslab/bundled

WORKDIR /private/work
ENTRYPOINT ["/opt/bayeslab/bin/bayeslab"]
