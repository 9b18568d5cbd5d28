"""Logging, the offline queue and the calculator in Firefox, and in WebKit, the engine of every browser on an iPhone."""

import os
import shutil
import subprocess
from contextlib import contextmanager

import pytest
from django.core.servers.basehttp import WSGIRequestHandler
from selenium import webdriver
from selenium.common import StaleElementReferenceException
from selenium.webdriver.common.by import By
from selenium.webdriver.common.keys import Keys
from selenium.webdriver.support.wait import WebDriverWait

from matches.models import Game, Session
from tests.helpers import PASSWORD, play, player

pytestmark = pytest.mark.filterwarnings("ignore:setting remote_server_addr")  # Selenium warns of its own call.


def program(*names):
    found = next(filter(None, map(shutil.which, names)), None)
    return found or (pytest.fail if os.environ.get("CI") else pytest.skip)(f"No {names[0]} on PATH")


def firefox():
    options = webdriver.FirefoxOptions()
    options.binary_location = program("firefox-esr", "firefox")
    options.add_argument("-headless")
    return webdriver.Firefox(options, webdriver.FirefoxService(program("geckodriver")))


@contextmanager
def webkit():
    """It has no headless mode, so it gets a screen of its own."""
    path = program("WebKitWebDriver")
    with subprocess.Popen([program("Xvfb"), "-displayfd", "1"], stdout=subprocess.PIPE, text=True) as screen:
        try:
            shown = os.environ | {"DISPLAY": f":{screen.stdout.readline().strip()}", "GDK_BACKEND": "x11"}
            with webdriver.WebKitGTK(service=webdriver.WebKitGTKService(path, env=shown)) as driver:
                yield driver
        finally:
            screen.terminate()


class Tab:
    """The few things that these tests do with a page. Each waits for what it needs."""

    def __init__(self, driver, site):
        self.driver, self.site = driver, site

    def open(self, path):
        self.driver.get(self.site + path)

    def until(self, condition):
        return WebDriverWait(self.driver, 20, 0.05, [StaleElementReferenceException]).until(lambda _: condition())

    def shown(self, selector):
        return [each for each in self.driver.find_elements(By.CSS_SELECTOR, selector) if each.is_displayed()]

    def find(self, selector, text=""):
        found = self.until(lambda: [each for each in self.shown(selector) if text in each.text])[0]
        self.driver.execute_script("arguments[0].scrollIntoView({ block: 'center' })", found)
        return found

    def type(self, selector, text):
        field = self.find(selector)
        field.clear()
        field.send_keys(text)

    def enter(self, **scores):
        for name in ("Azul", *scores):
            self.find("button.chip", name).click()
        for name, score in scores.items():
            self.type(f"[aria-label={name}] [aria-label=Score]", score)


@pytest.fixture(params=[firefox, webkit])
def tab(request, site):
    with request.param() as driver:
        yield Tab(driver, site)


def scores():
    return [[seat.score for seat in session.record().seats] for session in Session.objects.order_by("pk")]


def test_logging_online_and_offline_and_a_long_name(tab, ann, monkeypatch):
    play({"Ann": 1, "Bo": 2})
    tab.open("/accounts/login/?next=/sessions/new/")
    tab.type("[name=username]", "ann")
    tab.type("[name=password]", PASSWORD + Keys.ENTER)
    tab.enter(Ann="12+7", Bo="4,5")
    assert len(tab.shown("[aria-label=Ann] :is(input, select)")) == 1
    tab.find("[aria-label=Ann] .stake .up")
    tab.find("#save").click()
    tab.find("button", "Undo")
    assert scores()[1:] == [[19, 4.5]]

    tab.until(lambda: tab.driver.execute_script("return caches.match('/sessions/new/?offline').then(Boolean)"))
    with monkeypatch.context() as outage:  # The server hangs up on every request.
        outage.setattr(WSGIRequestHandler, "parse_request", lambda self: setattr(self, "close_connection", True))
        tab.open("/sessions/new/")
        tab.enter(Ann="5", Bo="-6")
        tab.find("#save").click()
        tab.find("#outbox [data-state=waiting]")
        tab.open("/sessions/new/")
        tab.find("#outbox", "Azul: Ann 5, Bo -6")
    tab.open("/")
    tab.find("#outbox [data-state=saved]")
    assert scores()[1:] == [[19, 4.5], [5, -6]]

    tab.driver.set_window_size(360, 740)  # They go no narrower than about 500.
    tab.open(f"/players/compare/?a={ann.player.pk}&b={player('Ш' * 40).pk}")
    assert tab.driver.execute_script("return document.body.scrollWidth <= innerWidth")


def test_the_score_pad(tab, ann):
    play({"Ann": 1, "Bo": 2})
    Game.objects.update(pad="Birds\n-Rot")
    tab.open("/accounts/login/?next=/sessions/new/")
    tab.type("[name=username]", "ann")
    tab.type("[name=password]", PASSWORD + Keys.ENTER)
    for name in "Azul", "Ann", "Bo":
        tab.find("button.chip", name).click()
    tab.find("#pad > summary").click()
    for cell, text in {"Birds, Ann": "12+7", "Birds, Bo": "4,5", "− Rot, Ann": "3"}.items():
        tab.find(f'[aria-label="{cell}"]').send_keys(text)
    assert tab.find("#pad-totals .leading").get_attribute("textContent").startswith("Ann16")
    tab.find("#save").click()
    tab.find("button", "Undo")
    assert scores()[1:] == [[16, 4.5]]


def test_the_calculator(tab):
    tab.open("/calculator/")
    tab.type("#k", "60")
    tab.type("#score2", "2,5")
    tab.find("#answer tbody tr", "+14.3")
    tab.find("[aria-labelledby=n-label]").send_keys(Keys.ARROW_RIGHT)
    tab.find("#answer tbody tr:nth-child(4)")
    tab.find("a", "Glicko-2").click()
    tab.find("#deviation4")
    assert tab.find("#score2").get_attribute("value") == "2,5"
