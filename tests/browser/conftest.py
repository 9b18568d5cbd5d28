import pytest
from django.http import HttpResponse

from clubsite.middleware import ClubMiddleware
from tests.helpers import play


@pytest.fixture
def phone(browse, ann):
    """Ann's phone, on the home page. It counts taps in `window.taps`, across pages."""
    play({"Ann": 1, "Bo": 2, "Cy": 3, "Dee": 4})
    page = browse(ann, has_touch=True, is_mobile=True)
    page.add_init_script("addEventListener('pointerdown', () => sessionStorage.taps = +(sessionStorage.taps ?? 0) + 1)")
    page.goto("/")
    return page


@pytest.fixture
def set_offline(phone, monkeypatch):
    """Chromium's offline mode lets a request through now and then where a worker runs, so the server is down too."""
    answer = ClubMiddleware.__call__

    def switch(offline):
        monkeypatch.setattr(ClubMiddleware, "__call__", (lambda *_: HttpResponse(status=503)) if offline else answer)
        phone.context.set_offline(offline)

    return switch
