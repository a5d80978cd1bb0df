import gc
import os

from django.core.management.base import BaseCommand
from django.core.wsgi import get_wsgi_application

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "triage.settings")

application = get_wsgi_application()
# Commands refuse to start on unsafe settings. gunicorn would not look.
BaseCommand().check()
# What is loaded by now stays, and each full collection would stall a request to walk it.
gc.freeze()
