"""Django's settings. docs/server.md lists the environment variables."""

from os import environ as env
from pathlib import Path
from urllib.parse import urlsplit

from psycopg.conninfo import conninfo_to_dict

from natuke_web import home, services

# A wheel carries templates/ and static/ inside this package; a checkout has them beside it.
_package = Path(__file__).parent
ASSETS = _package if (_package / "templates").exists() else _package.parent

SECRET_KEY = env.get("NATUKE_SECRET_KEY", "") or home.secret()
PUBLIC_URL = env.get("NATUKE_URL", "").rstrip("/")
LISTENS_BEYOND_LOOPBACK = env.get("NATUKE_BEYOND_LOOPBACK") == "True"
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]", *env.get("NATUKE_HOSTS", "").replace(",", " ").split()]
if PUBLIC_URL:
    ALLOWED_HOSTS.append(urlsplit(PUBLIC_URL).hostname or "")
    CSRF_TRUSTED_ORIGINS = [PUBLIC_URL]
BEHIND_HTTPS_PROXY = PUBLIC_URL.startswith("https://")
if BEHIND_HTTPS_PROXY:
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    SECURE_SSL_REDIRECT = SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = True
    SECURE_REDIRECT_EXEMPT = [r"^healthz$"]
    SECURE_HSTS_SECONDS = 365 * 24 * 3600
    SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = True

# Browsers share cookies between ports, so two homes on one machine would sign each other out.
SESSION_COOKIE_NAME = f"natuke-session-{home.label('cookies')[:6]}"
CSRF_COOKIE_NAME = f"natuke-csrf-{home.label('cookies')[:6]}"

INSTALLED_APPS = [
    "curation",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.messages",
    "django.contrib.postgres",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "django_htmx",
    "axes",
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "natuke_web.middleware.content_security_policy",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "natuke_web.middleware.bounded_requests",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django_htmx.middleware.HtmxMiddleware",
    "natuke_web.middleware.SignInRequired",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "natuke_web.middleware.Refusals",
    "axes.middleware.AxesMiddleware",
]
ROOT_URLCONF = "natuke_web.urls"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [ASSETS / "templates"],
        "OPTIONS": {
            "builtins": ["curation.templatetags.natuke", "django.templatetags.static"],
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ],
        },
    }
]

_embedded = {"dbname": "postgres", "user": services.DATABASE_USER, "host": str(home.sockets()), "port": "5432"}
_login = conninfo_to_dict(env["DATABASE_URL"]) if env.get("DATABASE_URL") else _embedded
DATABASES = {
    "default": {
        "ENGINE": "django.db.backends.postgresql",
        "NAME": _login.pop("dbname", ""),
        **{name.upper(): _login.pop(name, "") for name in ("user", "password", "host", "port")},
        "OPTIONS": _login,
        "CONN_MAX_AGE": None,
        "CONN_HEALTH_CHECKS": True,
    }
}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

REDIS_URL = env.get("REDIS_URL", "") or f"unix://{home.sockets()}/redis"
CELERY_BROKER_URL = REDIS_URL.replace("unix://", "redis+socket://", 1)
CELERY_BROKER_TRANSPORT_OPTIONS = {"visibility_timeout": 3600}
CELERY_BROKER_CONNECTION_MAX_RETRIES = None
CELERY_BROKER_CONNECTION_RETRY_ON_STARTUP = True
CELERY_TASK_IGNORE_RESULT = True
CELERY_TASK_PUBLISH_RETRY = False
CELERY_WORKER_ENABLE_REMOTE_CONTROL = False
CELERY_WORKER_HIJACK_ROOT_LOGGER = False
CELERY_WORKER_PREFETCH_MULTIPLIER = 1

MEDIA_ROOT = env.get("NATUKE_FILES", "") or home.path() / "files"
STORAGES = {
    "default": {"BACKEND": "curation.files.DurableStorage"},
    "staticfiles": {"BACKEND": "django.contrib.staticfiles.storage.StaticFilesStorage"},
}
if (_bucket := urlsplit(str(MEDIA_ROOT))).scheme == "s3":
    STORAGES["default"] = {"BACKEND": "curation.buckets.BucketStorage"}
    AWS_STORAGE_BUCKET_NAME, AWS_LOCATION = _bucket.netloc, _bucket.path.strip("/")
    AWS_S3_MAX_MEMORY_SIZE = 20 * 2**20
QUERY_SECONDS = 45  # less than a page waits for its answer
MAX_REQUEST_BYTES = 1000 * 10**6
FILE_UPLOAD_HANDLERS = ["django.core.files.uploadhandler.TemporaryFileUploadHandler"]
DATA_UPLOAD_MAX_MEMORY_SIZE = 20 * 2**20
DATA_UPLOAD_MAX_NUMBER_FIELDS = 50_000
DATA_UPLOAD_MAX_NUMBER_FILES = 1_000

STATIC_URL = "/static/"
STATICFILES_DIRS = [ASSETS / "static"]
WHITENOISE_USE_FINDERS = True
WHITENOISE_MAX_AGE = 0

CSRF_FAILURE_VIEW = "curation.views.accounts.forbidden"
AUTH_USER_MODEL = "curation.User"
AUTHENTICATION_BACKENDS = ["axes.backends.AxesStandaloneBackend", "django.contrib.auth.backends.ModelBackend"]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"} for name in ("MinimumLength", "CommonPassword")
]
LOGIN_URL = LOGOUT_REDIRECT_URL = "login"
LOGIN_REDIRECT_URL = "papers"
# By name alone: behind a proxy everyone has one address, and an address in a header can be made up.
AXES_LOCKOUT_PARAMETERS = ["username"]
SILENCED_SYSTEM_CHECKS = ["axes.W006"]
AXES_FAILURE_LIMIT = 10
AXES_COOLOFF_TIME = 0.25
AXES_RESET_ON_SUCCESS = True
AXES_RESET_COOL_OFF_ON_FAILURE_DURING_LOCKOUT = False
AXES_LOCKOUT_TEMPLATE = "accounts/locked.html"
AXES_VERBOSE = False

USE_I18N = False
TIME_ZONE = env.get("NATUKE_TIME_ZONE", "UTC")

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"plain": {"format": "%(asctime)s %(levelname)s %(name)s: %(message)s"}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {"django": {"handlers": [], "level": "WARNING"}},
}
