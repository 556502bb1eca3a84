"""Debian's Chromium, headless, and able to reach only the addresses that it is given."""
import json
import pathlib
import socket

from selenium import webdriver
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.common.by import By

from realms import SCRATCH, until

DESK, PHONE = (1280, 900), (360, 740)
FAINT_TEXT = (pathlib.Path(__file__).parent / "faint_text.js").read_text()


class Browser:
    def __init__(self, addresses):
        # Everything else goes to a proxy that refuses it: a port that is ours, and does not listen.
        self.dead_end = socket.socket()
        self.dead_end.bind(("127.0.0.1", 0))
        options = webdriver.ChromeOptions()
        options.binary_location = "/usr/bin/chromium"
        for argument in ("--headless=new", "--disable-gpu", "--disable-dev-shm-usage", "--disable-component-update",
                         "--no-sandbox",  # it cannot start as root or in a container, and sees only our pages
                         f"--user-data-dir={SCRATCH}/chromium",
                         "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
                         "--proxy-server=%s:%d" % self.dead_end.getsockname(),
                         "--proxy-bypass-list=" + ";".join(["<-loopback>", *addresses])):
            options.add_argument(argument)
        options.set_capability("goog:loggingPrefs", {"browser": "ALL", "performance": "ALL"})
        options.ignore_local_proxy_environment_variables()
        self.driver = webdriver.Chrome(service=Service("/usr/bin/chromedriver"), options=options)
        self.run = self.driver.execute_script

    def close(self):
        self.driver.quit()
        self.dead_end.close()

    def resize(self, size):
        self.driver.execute_cdp_cmd("Emulation.setDeviceMetricsOverride",
                                    {"width": size[0], "height": size[1], "deviceScaleFactor": 1, "mobile": False})

    def prefer(self, scheme, motion="no-preference"):
        features = {"prefers-color-scheme": scheme, "prefers-reduced-motion": motion}
        self.driver.execute_cdp_cmd("Emulation.setEmulatedMedia",
                                    {"features": [{"name": name, "value": value} for name, value in features.items()]})

    def load(self, url):
        self.driver.get("about:blank")
        self.driver.get(url)
        until(url, lambda: self.texts("main:not([aria-busy]) h1"))

    def turn_page(self, action):
        """Does something that leads to another page of the site, and waits for that page."""
        self.run("window.lastHeading = document.querySelector('h1')")
        action()
        until("another page", lambda: self.run("return document.querySelector('h1') !== window.lastHeading"))

    def go(self, route):
        if self.run("return location.hash") != f"#/{route}":
            self.turn_page(lambda: self.run("location.hash = arguments[0]", f"#/{route}"))

    def follow(self, words):
        """Clicks the first link in the page whose text has these words."""
        self.turn_page(self.find("main").find_element(By.PARTIAL_LINK_TEXT, words).click)

    def find(self, selector):
        return self.driver.find_element(By.CSS_SELECTOR, selector)

    def texts(self, selector):
        return self.run("return [...document.querySelectorAll(arguments[0])].map((e) => e.textContent)", selector)

    def text(self, selector="main"):
        return "\n".join(self.texts(selector))

    def await_text(self, words, selector="main"):
        until(f"{words!r} in {selector}", lambda: words in self.text(selector))

    def press(self, *keys):
        webdriver.ActionChains(self.driver).send_keys(*keys).perform()

    def focused(self):
        return self.driver.switch_to.active_element

    def theme(self):
        return self.run("return document.documentElement.dataset.theme")

    def faint_text(self):
        return self.run(FAINT_TEXT + "\nreturn faintText();")

    def complaints(self):
        """What the console has had since the last call, which includes breaches of the policy."""
        return [entry["message"] for entry in self.driver.get_log("browser")]

    def requests(self):
        """The addresses that the site's pages have asked for since the last call."""
        events = (json.loads(entry["message"])["message"] for entry in self.driver.get_log("performance"))
        return [event["params"]["request"]["url"] for event in events
                if event["method"] == "Network.requestWillBeSent" and event["params"]["documentURL"].startswith("http")]

    def photograph(self, path, width):
        self.resize((width, min(self.run("return document.documentElement.scrollHeight"), 2400)))
        self.driver.save_screenshot(str(path))
