import threading

from django.core.wsgi import get_wsgi_application
from django.urls import reverse

from pipeline import guarded

application = get_wsgi_application()
# Import the views and start the page renderer now, so that the first visitor does not wait for them.
reverse("papers")
threading.Thread(target=guarded.warm_up, daemon=True).start()
