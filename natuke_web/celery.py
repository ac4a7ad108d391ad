from celery import Celery

app = Celery("natuke", include=["curation.tasks"])
app.config_from_object("django.conf:settings", namespace="CELERY")
