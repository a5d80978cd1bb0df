"""All settings, driven by the environment. docs/settings.md lists the variables."""

import os
from datetime import timedelta
from pathlib import Path
from urllib.parse import urlsplit

import django_stubs_ext
import environ
from csp.constants import NONE, SELF
from django.core.exceptions import ImproperlyConfigured
from platformdirs import user_data_path

from judgments import systemone
from triage.secret import stored_secret

django_stubs_ext.monkeypatch()
env = environ.Env()
# Compose passes a variable that is not set as an empty one.
env.ENVIRON = {name: value for name, value in os.environ.items() if value}

PACKAGE_DIR = Path(__file__).resolve().parent
# A wheel carries templates/ and static/ inside the package.
ASSETS_DIR = PACKAGE_DIR if (PACKAGE_DIR / "templates").is_dir() else PACKAGE_DIR.parent
DATA_DIR = Path(env.str("TRIAGE_DATA_DIR", user_data_path("triage"))).expanduser()
DATA_DIR.mkdir(mode=0o700, parents=True, exist_ok=True)

# Judging

BACKEND = env.str("TRIAGE_BACKEND", "local")
SYSTEMONE_BASE_URL = env.str("TYPESAFE_BASE_URL", systemone.DEFAULT_BASE_URL)
SYSTEMONE_API_KEY = env.str("TYPESAFE_API_KEY", "")
SYSTEMONE_MODEL = env.str("TYPESAFE_DEFAULT_MODEL", systemone.DEFAULT_MODEL)
# Requests a minute to a hosted backend, from all processes together. 0 means no limit.
BACKEND_RATE_LIMIT = max(0, env.int("TRIAGE_BACKEND_RATE_LIMIT", 1200))
# In each worker. Three keep the local models' threads busy.
JUDGMENTS_AT_ONCE = max(1, env.int("TRIAGE_JUDGMENTS_AT_ONCE", 3 if BACKEND == "local" else 16))
MODEL_THREADS = env.int("TRIAGE_MODEL_THREADS", None)
JUDGMENT_DEADLINE = timedelta(seconds=env.int("TRIAGE_JUDGMENT_DEADLINE", 120))
# What a new database starts with. Admins change both afterwards.
SPOT_CHECKS_A_DAY = 20
STARTER_EXAMPLES = True

# Drafting replies

CHAT_BASE_URL = env.str("TRIAGE_CHAT_BASE_URL", "").strip()
CHAT_API_KEY = os.environ.get("TRIAGE_CHAT_API_KEY", "").strip()
CHAT_MODEL = env.str("TRIAGE_CHAT_MODEL", "").strip()
CHAT_TIMEOUT = env.float("TRIAGE_CHAT_TIMEOUT", 60)
CHAT_MAX_TOKENS = env.int("TRIAGE_CHAT_MAX_TOKENS", 2000)
CHAT_PROMPT_BUDGET = env.int("TRIAGE_CHAT_PROMPT_BUDGET", 16_000)

# Storage

if DATABASE_URL := env.str("DATABASE_URL", ""):
    DATABASES = {"default": env.db_url_config(DATABASE_URL)}
else:
    DATABASES = {
        "default": {"ENGINE": "django.db.backends.sqlite3", "NAME": DATA_DIR / "triage.sqlite3"}
    }
DATABASES["default"] |= {"CONN_MAX_AGE": 300, "CONN_HEALTH_CHECKS": True}
USES_SQLITE = DATABASES["default"]["ENGINE"].endswith("sqlite3")
if USES_SQLITE:
    DATABASES["default"]["OPTIONS"] = {
        "init_command": (
            "PRAGMA secure_delete=ON; "  # Or erased text would stay in the file's free pages.
            "PRAGMA journal_mode=WAL; "
            # These spare a large write from writing each page several times.
            "PRAGMA wal_autocheckpoint=10000; PRAGMA cache_size=-8000; PRAGMA temp_store=MEMORY"
        ),
        "transaction_mode": "IMMEDIATE",
        "timeout": 30,
    }
else:
    # A server that has vanished would otherwise be waited for, for many minutes.
    DATABASES["default"]["OPTIONS"] = {
        "connect_timeout": 10,
        "tcp_user_timeout": 30_000,
        # While an answer is awaited, only these probes go unacknowledged and start that timeout.
        "keepalives_idle": 10,
        "keepalives_interval": 5,
        **DATABASES["default"].get("OPTIONS", {}),
    }
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

# Celery only wakes workers. The work is in the database, so a lost message costs one poll.

REDIS_URL = env.str("REDIS_URL", "")
CELERY_BROKER_URL = REDIS_URL or "memory://localhost"
CELERY_BROKER_TRANSPORT_OPTIONS = (
    {"socket_timeout": 5, "socket_connect_timeout": 2} if REDIS_URL else {"polling_interval": 0.01}
)
CELERY_BROKER_CONNECTION_MAX_RETRIES = None
# Celery would connect to the database anew for each task. triage/celery.py checks it instead.
CELERY_DB_REUSE_MAX = 10_000
CELERY_TASK_IGNORE_RESULT = True
CELERY_TASK_PUBLISH_RETRY = False
CELERY_WORKER_PREFETCH_MULTIPLIER = 1
CELERY_WORKER_ENABLE_REMOTE_CONTROL = False
CELERY_BEAT_SCHEDULE_FILENAME = str(DATA_DIR / "beat-schedule")
CHORE_SECONDS = {
    "sweep": 1,
    "learn": 1,
    "replay": 1,
    "play_samples": 1,
    "import_files": 1,
    "send_replies": 1,
    "send_webhooks": 1,
    "embed_knowledge": 2,
    "write_drafts": 1,
    "fetch_mail": 5,
    "find_incidents": 5,
    "total_days": 5,
    "check_in": 5,
    "erase": 5,
    "prune_deliveries": 600,
    "clear_sessions": 600,
}
CELERY_BEAT_SCHEDULE = {
    chore: {"task": f"triage.{chore}", "schedule": seconds, "options": {"expires": 60}}
    for chore, seconds in CHORE_SECONDS.items()
}

# Serving

DEBUG = env.bool("TRIAGE_DEBUG", False)
# Not through `env`, which would take a key that starts with $ for another variable's name.
GIVEN_SECRET_KEY = os.environ.get("TRIAGE_SECRET_KEY")
SECRET_KEY = GIVEN_SECRET_KEY or stored_secret(DATA_DIR)
PUBLIC_URL = env.str("TRIAGE_URL", "").rstrip("/")
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]"]
if PUBLIC_URL:
    ALLOWED_HOSTS.append(urlsplit(PUBLIC_URL).hostname or "")
    CSRF_TRUSTED_ORIGINS = [PUBLIC_URL]
if PUBLIC_URL.startswith("https://"):
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = SECURE_SSL_REDIRECT = True
    SECURE_SSL_HOST = urlsplit(PUBLIC_URL).netloc
    # Monitors call each process directly, and not through the proxy.
    SECURE_REDIRECT_EXEMPT = [r"^(healthz|readyz|metrics)$"]
    SECURE_HSTS_SECONDS = 365 * 24 * 3600
    SECURE_HSTS_INCLUDE_SUBDOMAINS = True
    # Browsers preload only whole domains, which is not for one application on them to ask.
    SILENCED_SYSTEM_CHECKS = ["security.W021"]
# How many proxies add to X-Forwarded-For. We speak no TLS, so https means at least one.
PROXIES = env.int("TRIAGE_PROXIES", 1 if PUBLIC_URL.startswith("https://") else 0)
# Each thread keeps a database connection, and PostgreSQL allows 100 by default.
WEB_THREADS = env.int("TRIAGE_WEB_THREADS", 64 if USES_SQLITE else 24)
DATA_UPLOAD_MAX_MEMORY_SIZE = 20 * 1024 * 1024
DATA_UPLOAD_MAX_NUMBER_FIELDS = 10_000
CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": [SELF],
        "img-src": [SELF, "data:"],
        "base-uri": [NONE],
        "form-action": [SELF],
        "frame-ancestors": [NONE],
        "object-src": [NONE],
    }
}

ROOT_URLCONF = "triage.urls"
INSTALLED_APPS = [
    "triage",
    "triage.accounts",
    "triage.criteria",
    "triage.sla",
    "triage.tickets",
    "triage.learning",
    "triage.similarity",
    "triage.routing",
    "triage.inbox",
    "triage.intake",
    "triage.replay",
    "triage.reports",
    "triage.webhooks",
    "triage.mail",
    "triage.files",
    "triage.replies",
    "triage.assist.knowledge",
    "triage.assist.checks",
    "triage.assist.drafts",
    "triage.operations",
    "triage.web",
    "django.contrib.admin",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "axes",
    "django_htmx",
    "drf_spectacular",
    "drf_spectacular_sidecar",
    "lucide",
    "rest_framework",
    "template_partials",
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "csp.middleware.CSPMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.auth.middleware.LoginRequiredMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "django_htmx.middleware.HtmxMiddleware",
    "triage.web.middleware.use_team_zone",
    "triage.web.middleware.show_overdue_tickets",
    "triage.web.middleware.leave_page_when_signed_out",
    "axes.middleware.AxesMiddleware",
]
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [ASSETS_DIR / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ],
            "builtins": [
                "django.contrib.humanize.templatetags.humanize",
                "django.templatetags.static",
                "triage.web.templatetags.pages",
            ],
        },
    }
]
# A message may hold a new API key, which must not travel in a cookie.
MESSAGE_STORAGE = "django.contrib.messages.storage.session.SessionStorage"
STATIC_URL = "/static/"
STATICFILES_DIRS = [ASSETS_DIR / "static"]
WHITENOISE_USE_FINDERS = True
TIME_ZONE = env.str("TRIAGE_TIME_ZONE", "UTC")
USE_I18N = False

# Webhooks

# The private hosts and networks that a webhook may reach.
WEBHOOK_ALLOW = env.str("TRIAGE_WEBHOOK_ALLOW", "").replace(",", " ").split()

# Signing in

AUTH_USER_MODEL = "accounts.User"
AUTHENTICATION_BACKENDS = [
    "axes.backends.AxesStandaloneBackend",
    "django.contrib.auth.backends.ModelBackend",
]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{validator}Validator"}
    for validator in ("MinimumLength", "CommonPassword", "NumericPassword")
]
LOGIN_URL = LOGOUT_REDIRECT_URL = "sign-in"
LOGIN_REDIRECT_URL = "dashboard"
AXES_FAILURE_LIMIT = 5
AXES_COOLOFF_TIME = timedelta(minutes=15)
# An office shares one address, so one person's typos must not lock out the rest.
AXES_LOCKOUT_PARAMETERS = [["username", "ip_address"]]
AXES_CLIENT_IP_CALLABLE = "triage.proxies.client_address"
AXES_RESET_ON_SUCCESS = True
AXES_RESET_COOL_OFF_ON_FAILURE_DURING_LOCKOUT = False
AXES_DISABLE_ACCESS_LOG = True
AXES_ENABLE_ADMIN = False  # Unlocking is an action on users.
AXES_LOCKOUT_TEMPLATE = "accounts/locked_out.html"

# The API

# Requests a minute for each key, in each process. 0 means no limit.
API_RATE_LIMIT = env.int("TRIAGE_API_RATE_LIMIT", 12_000)
REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": ["triage.api.authentication.KeyAuthentication"],
    "DEFAULT_PERMISSION_CLASSES": ["triage.api.permissions.UsesTheApi"],
    "DEFAULT_THROTTLE_CLASSES": ["triage.api.throttling.KeyThrottle"],
    "DEFAULT_PARSER_CLASSES": ["rest_framework.parsers.JSONParser"],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "URL_FORMAT_OVERRIDE": None,
    "DEFAULT_SCHEMA_CLASS": "drf_spectacular.openapi.AutoSchema",
    "EXCEPTION_HANDLER": "triage.api.errors.handle_exception",
}
SPECTACULAR_SETTINGS = {
    "TITLE": "Triage API",
    "DESCRIPTION": "Send tickets, read where they went, and correct them.",
    "VERSION": "1",
    "OAS_VERSION": "3.1.0",
    "COMPONENT_SPLIT_PATCH": False,
    "SERVE_INCLUDE_SCHEMA": False,
    "SERVE_AUTHENTICATION": [],
    "SWAGGER_UI_DIST": "SIDECAR",
    "SWAGGER_UI_FAVICON_HREF": "SIDECAR",
}

# Logs

LOG_FORMAT = env.str("TRIAGE_LOG_FORMAT", "json" if REDIS_URL and not os.isatty(2) else "text")
if LOG_FORMAT not in ("json", "text"):  # Logging is set up before any check runs.
    raise ImproperlyConfigured(f"TRIAGE_LOG_FORMAT is {LOG_FORMAT!r}. Use json or text.")
LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {
        "json": {"()": "triage.logs.Json"},
        "text": {
            "class": "logging.Formatter" if DEBUG else "triage.logs.Text",
            "format": "%(asctime)s %(levelname)s %(name)s: %(message)s",
        },
    },
    "filters": {
        # We answer 503 on purpose while the models download, and probes ask often.
        "not_503": {
            "()": "django.utils.log.CallbackFilter",
            "callback": lambda record: getattr(record, "status_code", None) != 503,
        },
        "seldom": {"()": "triage.logs.Seldom"},
    },
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": LOG_FORMAT}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {
        # With Redis down, it would write ten tracebacks a second.
        "celery.beat": {"filters": ["seldom"]},
        "django": {"handlers": [], "level": "ERROR"},
        "django.request": {"filters": ["not_503"]},
        "gunicorn.error": {"handlers": [], "level": "INFO", "propagate": True},
        "waitress.queue": {"level": "ERROR"},
    },
}
