"""Use as `gunicorn -c python:triage.gunicorn`. Flags such as `--bind` override these."""

from triage.settings import LOGGING, WEB_THREADS

wsgi_app = "triage.wsgi"
bind = "127.0.0.1:8000"
workers = 2
threads = WEB_THREADS
control_socket_disable = True
logconfig_dict = LOGGING
