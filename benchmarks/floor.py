"""A bare Django view on the same web server: what any page costs before it does anything. Takes a port."""

import sys

from django.conf import settings
from django.core.wsgi import get_wsgi_application
from django.http import HttpResponse
from django.urls import path
from waitress import serve

urlpatterns = [path("", lambda request: HttpResponse("ok"))]

if __name__ == "__main__":
    settings.configure(ROOT_URLCONF=__name__, ALLOWED_HOSTS=["127.0.0.1"])
    serve(get_wsgi_application(), host="127.0.0.1", port=int(sys.argv[1]))
