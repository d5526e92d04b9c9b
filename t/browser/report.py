"""The page that t/report.t wrote, as a user meets it. It runs in that test's scratch folder."""

import unittest

from browser import Browser
from selenium.webdriver.common.keys import Keys

MARKUP = '</script><img src=x onerror="document.title=1"><!--'
IS_OPEN = 'document.querySelector("dialog").open'


class Report(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.page = Browser("pages/report.html")
        cls.addClassCleanup(cls.page.quit)

    def setUp(self):
        self.page.refresh()

    def tearDown(self):
        self.assertEqual(self.page.get_log("browser"), [])
        self.assertEqual(self.page.value('performance.getEntriesByType("resource")'), [])

    def column(self, table, number):
        return self.page.texts(f"{table} tbody td:nth-child({number})")

    def test_leads_with_what_moved(self):
        self.assertEqual(self.page.texts("main section:not([hidden]) h2")[0], "What moved")
        self.assertEqual(self.column("#moved", 2), "lost changed added added added removed".split())

    def test_tables(self):
        self.assertEqual(self.page.texts("#totals dd"), "98.0% 205 201 1 3".split())
        self.assertEqual(self.column("#rates .card:first-child", 4), ["99.5%", "0.0%"])
        self.assertEqual(self.column("#rates .card:nth-child(3)", 2), ["5", "50", "150"])
        self.assertEqual(self.column("#next .card:last-child", 2), ["swi", MARKUP])
        self.assertEqual(self.page.texts("#search .card:first-child td"), "defsite 1 1 inplace 1 1".split())
        self.assertEqual(self.column("#search .card:last-child", 1)[0], "game:near:cc")
        self.assertEqual(len(self.column("#rows", 1)), 50)

    def test_finding_a_row_by_keyboard(self):
        self.page.press("/", "NEAR")
        self.assertEqual(self.column("#rows", 1), ["game:near:cc"])
        self.page.press(Keys.TAB * 9, Keys.ENTER)
        self.page.wait_for(IS_OPEN)
        self.assertEqual(self.page.texts("dialog pre"), ["@@ -1,2 +1,2 @@\n int a;\n-int b;\n+int c;\n", "int a;\nint c;\n"])
        self.assertEqual(self.page.texts("dialog tr.inserted td"), ["", "", ">", "2", "movs r0, #1"])
        self.page.press(Keys.ESCAPE)
        self.page.wait_for(f"!{IS_OPEN}")
        self.assertEqual(self.page.value("document.activeElement.textContent"), "game:near:cc")

    def test_sorting_and_a_row_from_a_later_block(self):
        self.page.press("/", "f", Keys.TAB * 5, Keys.ENTER, Keys.ENTER)
        self.assertEqual(self.column("#rows", 1)[0], "game:f200:cc")
        self.page.press(Keys.TAB * 4, Keys.ENTER)
        self.page.wait_for(IS_OPEN)
        self.assertEqual(self.page.texts("dialog pre"), ["int f200;\n"])

    def test_markup_stays_text(self):
        self.page.value('document.querySelectorAll("#moved button.row")[1].click()')
        self.page.wait_for('document.querySelector("#detail-title").textContent.includes("img")')
        self.assertEqual(self.page.texts("dialog pre")[1], MARKUP + "\n")
        self.assertEqual(self.page.value("document.images.length"), 0)

    def test_light_and_dark(self):
        for scheme, colour in [("dark", "rgb(18, 21, 26)"), ("light", "rgb(246, 247, 249)")]:
            features = [{"name": "prefers-color-scheme", "value": scheme}]
            self.page.execute_cdp_cmd("Emulation.setEmulatedMedia", {"features": features})
            self.assertEqual(self.page.value("getComputedStyle(document.body).backgroundColor"), colour)


unittest.main()
