"""Settings, URLs, the Celery app, the embedded services and the supervision of processes."""

import gc
import os

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "natuke_web.settings")
# Reading, importing and exporting make millions of small objects, which the default would sweep over and over.
gc.set_threshold(50_000, 20, 20)
