import threading

from django.core.wsgi import get_wsgi_application
from django.db.backends.signals import connection_created
from django.urls import reverse

from natuke_web import queries
from pipeline import guarded

application = get_wsgi_application()
connection_created.connect(queries.limit_time)
# Import the views and start the page renderer now, so that the first visitor does not wait for them.
reverse("papers")
threading.Thread(target=guarded.warm_up, daemon=True).start()
