"""A real Chromium on the dashboard, which notes all that a page must never do."""

import shutil
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlsplit

from playwright.sync_api import expect, sync_playwright

AXE = Path(__file__).parents[2] / "web" / "node_modules" / "axe-core" / "axe.min.js"
LAPTOP = {"viewport": {"width": 1366, "height": 768}}
PHONE = {"viewport": {"width": 375, "height": 700}, "is_mobile": True, "has_touch": True}
PATIENCE_MS = 30_000

# Runs in the page. Whatever lies in a box that scrolls or clips on purpose is excused.
OVERFLOWING = """() => [...document.querySelectorAll("#root *")].filter((element) => {
    const box = element.getBoundingClientRect();
    const excused = element.closest(".matrix, .status, .clip, .unseen, .map-canvas, svg");
    const frame = (element.closest(".pane") ?? document.body).getBoundingClientRect();
    return box.width > 0 && !excused && (box.right > frame.right + 1 || box.left < frame.left - 1);
}).map((element) => element.outerHTML.slice(0, 120))"""


@contextmanager
def chromium(*flags, webgl=False):
    """WebGL is drawn in software here, which is slow: only what tests the map asks for it."""
    graphics = ["--enable-unsafe-swiftshader"] if webgl else ["--disable-3d-apis", "--disable-gpu"]
    with (
        sync_playwright() as playwright,
        playwright.chromium.launch(executable_path=shutil.which("chromium"), args=[*graphics, *flags]) as browser,
    ):
        expect.set_options(timeout=PATIENCE_MS)
        yield browser


class Screen:
    def __init__(self, browser, url, script=None, **options):
        self.context = browser.new_context(**LAPTOP | options)
        self.context.set_default_timeout(PATIENCE_MS)
        self.page = self.context.new_page()
        self._host = urlsplit(url).netloc
        self._faults, self._expected = [], []
        self.context.on("request", self._check_host)
        self.page.on("console", lambda line: line.type == "error" and self._faults.append(line.text))
        self.page.on("pageerror", lambda error: self._faults.append(str(error)))
        self.page.on("dialog", lambda dialog: (self._faults.append(dialog.message), dialog.dismiss()))
        if script:
            self.page.add_init_script(script)
        self.page.goto(url)
        self.card = self.page.get_by_role("article", name="Record")
        self.status = self.page.locator("footer.status")

    def _check_host(self, request):
        if urlsplit(request.url.removeprefix("blob:")).netloc not in (self._host, ""):
            self._faults.append(f"a request to another host: {request.url}")

    def allow(self, text):
        """Chromium logs each failed request as an error, also one that a test brings about."""
        self._expected.append(text)

    def faults(self):
        return [fault for fault in self._faults if not any(text in fault for text in self._expected)]

    def live(self):
        expect(self.status).to_contain_text("Connection live")
        return self

    def region(self, name):
        return self.page.get_by_role("region", name=name, exact=True)

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def line(self, label):
        return self.page.locator(f'[data-line="{label}"]:visible')

    def view(self, name):
        self.page.get_by_role("navigation", name="Views").get_by_role("button", name=name).click()

    def system(self, part):
        self.view("System")
        self.page.get_by_role("navigation", name="Parts of the system").get_by_role("button", name=part).click()

    def report(self, text):
        self.page.get_by_label("Report text").fill(text)
        self.button("Send").click()

    def open_decision(self, text):
        self.region("Decisions").get_by_role("button", name=text).click()
        expect(self.card.get_by_role("region", name="History")).to_be_visible()

    def flaws(self):
        """What axe finds serious or critical, and whatever sticks out of its pane."""
        if not self.page.evaluate("'axe' in window"):
            self.page.evaluate(AXE.read_text())
        violations = self.page.evaluate("axe.run({resultTypes: ['violations']})")["violations"]
        serious = [
            f"{violation['id']}: {node['html'][:120]} {node['failureSummary']}"
            for violation in violations
            if violation["impact"] in ("serious", "critical")
            for node in violation["nodes"]
        ]
        return serious + self.page.evaluate(OVERFLOWING)
