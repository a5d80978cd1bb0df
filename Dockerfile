FROM python:3.11-slim

ENV PIP_DISABLE_PIP_VERSION_CHECK=1 PIP_NO_CACHE_DIR=1 PYTHONUNBUFFERED=1

# Dependencies first, so that a change of code does not install them again.
COPY requirements.txt /src/
RUN pip install -r /src/requirements.txt
COPY . /src
RUN pip install --no-deps /src

# A new volume takes its owner from the folder that it covers.
RUN useradd --create-home triage && install -d -o triage /data /cache
USER triage
WORKDIR /data
ENV TRIAGE_DATA_DIR=/data XDG_CACHE_HOME=/cache

EXPOSE 8000
CMD ["triage", "serve", "--host", "0.0.0.0"]
