"""One short visit in Firefox and in WebKit. Each is skipped where it is not installed."""

import glob
import os
import shutil
import subprocess
from contextlib import contextmanager

import pytest
from selenium import webdriver
from selenium.webdriver.common.by import By
from selenium.webdriver.support.wait import WebDriverWait


def program(*names):
    found = next(filter(None, map(shutil.which, names)), None)
    return found or pytest.skip(f"NOT TRIED IN THIS BROWSER: {names[0]} is not on the PATH")


@contextmanager
def firefox():
    options = webdriver.FirefoxOptions()
    options.binary_location = program("firefox-esr", "firefox")
    options.add_argument("--headless")
    with webdriver.Firefox(options, webdriver.FirefoxService(program("geckodriver"))) as driver:
        yield driver


@contextmanager
def webkit():
    options, path = webdriver.WebKitGTKOptions(), program("WebKitWebDriver")
    options.binary_location = program(
        *glob.glob("/usr/lib/*/webkit2gtk-*/MiniBrowser"), "MiniBrowser"
    )
    options.add_argument("--automation")
    with subprocess.Popen([program("Xvfb"), "-displayfd", "1"], stdout=subprocess.PIPE) as screen:
        try:
            environment = os.environ | {"DISPLAY": f":{int(screen.stdout.readline())}"}
            service = webdriver.WebKitGTKService(path, env=environment)
            with webdriver.WebKitGTK(options, service) as driver:
                yield driver
        finally:
            screen.terminate()


@pytest.mark.filterwarnings("ignore:setting remote_server_addr")  # selenium warns of its own call
@pytest.mark.parametrize("engine", [firefox, webkit])
def test_a_lesson_is_live(site, engine):
    with engine() as driver:

        def find(selector):
            return WebDriverWait(driver, 90).until(
                lambda _: driver.find_element(By.CSS_SELECTOR, selector)
            )

        def says(selector, text):
            WebDriverWait(driver, 10).until(
                lambda _: text in find(selector).get_attribute("textContent")
            )

        driver.set_window_size(1200, 900)
        driver.get(f"{site.url}11_why_it_works.html")
        find(".optics-teach[data-step='240']").send_keys(webdriver.Keys.ARROW_RIGHT)
        find(".optics-teach[data-step='241']")
        find("html[data-python=ready]")
        find("[data-key$=frontier] input").send_keys("no", webdriver.Keys.ENTER)
        says("[data-key$=frontier] .feedback", "Right.")
        explorer = ".widget .optics-teach:has([data-role=level])"
        find(explorer).send_keys(webdriver.Keys.ARROW_UP)
        says(f"{explorer} .ot-caption", "The cut at 0.41")
        drawn = find(f"{explorer} [data-role=core]")
        assert driver.execute_script("return arguments[0].getBBox().width", drawn) > 10
