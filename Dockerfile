FROM python:3.11-slim

ENV PIP_DISABLE_PIP_VERSION_CHECK=1 PIP_NO_CACHE_DIR=1 PYTHONUNBUFFERED=1

# Dependencies first, so that a change of code does not install them again.
COPY requirements.txt /src/
RUN pip install -r /src/requirements.txt
COPY . /src
RUN pip install --no-deps /src

# The code stays root's, so the process cannot change it.
# A new volume takes its owner from the folder that it covers.
RUN useradd --create-home --uid 1000 triage && install -d -o triage /data /cache
# By number, which lets an orchestrator see that it is not root.
USER 1000
WORKDIR /data
ENV TRIAGE_DATA_DIR=/data XDG_CACHE_HOME=/cache

EXPOSE 8000
CMD ["triage", "serve", "--host", "0.0.0.0"]
