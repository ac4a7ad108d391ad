"""Settings, URLs, the Celery app, the embedded services and the supervision of processes."""

import os

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "natuke_web.settings")
