"""The dashboard in a real browser, on real sidecars."""
import json
import os
import pathlib
import re
import unittest
from urllib.parse import quote

from selenium.webdriver.common.keys import Keys
from selenium.webdriver.support.select import Select

from browser import DESK, PHONE, Browser
from realms import INVENTED_LINE, Proxy, Realms, fetch, until

SECTIONS = ["admin", "bounties", "grudges", "wipes", "characters", "rumors", "bands", "cities", "dialogue", "pool",
            "", "chronicle", "paper"]
VANDAL = "<b>&\"'</b>"
RIGHT_TO_LEFT = "\u202e"
POLL_SECONDS = 3

realms = proxy = browser = None


def setUpModule():
    global realms, proxy, browser
    realms = Realms()
    unittest.addModuleCleanup(realms.close)
    proxy = Proxy(realms.busy)
    unittest.addModuleCleanup(proxy.close)
    browser = Browser([realms.busy, realms.bare, proxy.address])
    unittest.addModuleCleanup(browser.close)
    realms.cue("begin")
    realms.open_bare()


def belfry_rumor():
    return next(fact["fact"] for fact in realms.api("rumor/list") if fact["kind"] == "wipe")


def wrens_band():
    return next(band for band in realms.api("band/list") if "Wren" in band["members"])


def tellers(nodes, hops=0):
    for node in nodes:
        yield node, hops
        yield from tellers(node["told"], hops + 1)


def every_route():
    return SECTIONS + ["wipe?id=1", "wipe?id=2", "character?name=Borin", f"character?name={quote(VANDAL, safe='')}",
                       f"rumor?id={belfry_rumor()}", "rumors?all=1", f"band?id={wrens_band()['id']}",
                       "city?name=tallowmere", "match?id=1",
                       "character?name=Wren", "chronicle?all=1", "map", "map?zone=9001", f"map?rumor={belfry_rumor()}",
                       "bounty/hunters", f"grudge/show?name={quote(VANDAL, safe='')}"]


def outlast_a_poll():
    """A page's timers fire in order, so when this one has, any poll that was due has begun."""
    browser.driver.execute_async_script("setTimeout(arguments[1], arguments[0])", 1000 * POLL_SECONDS + 500)


class SiteTest(unittest.TestCase):
    """Each test also fails if the console has anything to say, or if a page asks another origin."""
    maxDiff = None

    def site(self):
        return f"http://{realms.busy}/"

    def setUp(self):
        self.tolerated = []
        browser.resize(DESK)
        browser.prefer("light")

    def open(self, route=""):
        browser.load(f"{self.site()}#/{route}")

    def tearDown(self):
        browser.driver.get("about:blank")
        complaints, requests = browser.complaints(), browser.requests()
        self.assertEqual([line for line in complaints if not any(words in line for words in self.tolerated)], [])
        self.assertTrue(requests)
        self.assertEqual([url for url in requests if not url.startswith(self.site())], [])

    def photograph(self, route, look, size):
        if folder := os.environ.get("SCREENSHOTS"):
            name = "".join(letter if letter.isalnum() else "-" for letter in route or "now")
            browser.photograph(pathlib.Path(folder) / f"{look}-{name}.png", size[0])
            browser.resize(size)

    def assert_shows(self, selector, *phrases):
        for phrase in phrases:
            self.assertIn(phrase, browser.text(selector))


class Pages(SiteTest):
    def test_the_admin_has_the_feed_and_each_link_of_the_chain(self):
        self.open("admin")
        self.assertEqual(len(browser.texts(".feed li")), 20)
        self.assert_shows(".links", "ScriptRunning, 1 human online", "FeedKeeping up", "Modelgemma3", "RedisNot used")
        self.assertRegex(browser.text(".gauge"), r"write cap\d+ of 450")
        self.assert_shows(".reasons", "director.enabled")
        browser.follow("Pool")
        self.assertEqual(browser.text("[aria-current=page]"), "Admin")

    def test_the_site_opens_on_the_humans(self):
        self.open()
        self.assert_shows(".human", "Wren", "in Thistledown Vale", realms.api("chronicle?name=Wren")[0]["text"])
        self.assert_shows(".headlines", "Wanted", "Skarn is the Archnemesis of Wren", "The Weekly Hearsay")
        self.assertNotRegex(browser.text(), "Redis|Lag|quiet")

    def test_a_humans_page_is_their_life_and_invents_no_personality(self):
        self.open("character?name=Wren")
        who = realms.api("whois?name=Wren")
        for trait in ("archetype", "motivation", "habit"):
            self.assertNotIn(who[trait].lower(), browser.text().lower())
        self.assert_shows("[data-key='Killed by']", "Skarn5 times")
        self.assert_shows("[data-key='Bosses and rares']", "Duchess Pinch")
        self.assertTrue(browser.texts(".levels .climb") and browser.texts("[data-key='What they say'] li"))
        browser.turn_page(browser.find("[data-key=Companions] li a:last-child").click)
        self.assert_shows(".heading", "Wren and ")
        browser.turn_page(browser.find(".entries a.person").click)
        self.assertTrue(browser.texts(".portrait"))

    def test_the_paper_has_three_stories_and_its_columns(self):
        self.open("paper")
        issue = realms.api("paper")
        self.assertEqual(browser.texts(".stories h2"), [story["headline"] for story in issue["stories"]])
        self.assertEqual(len(issue["stories"]), 3)
        self.assert_shows("[data-key=obituaries] .person", "Wren")
        self.assert_shows("[data-key=feuds]", "Archnemesis")
        browser.go("paper?date=2001-01-03")
        self.assert_shows(".gazette", "Week of 1 January 2001", "A slow week")
        browser.follow("The week after")
        self.assert_shows(".gazette", "Week of 8 January 2001")

    def test_the_map_has_north_up_and_leads_to_a_zone_and_along_a_rumor(self):
        self.open("map")
        for sort in ("land", "death", "story"):
            self.assertTrue(browser.texts(f".chart > svg .{sort}"), sort)
        self.assertIn("<script>", browser.texts(".chart > svg .bounty"))
        tops = dict(browser.run("return [...document.querySelectorAll('.chart text')]"
                                ".map((name) => [name.textContent, name.getBoundingClientRect().top])"))
        self.assertEqual(sorted(tops, key=tops.get), ["Gallowglass Heights", "The Sallow Fens", "Thistledown Vale"])
        Select(browser.find("[data-key=zone] select")).select_by_visible_text("Thistledown Vale")
        browser.await_text("Thistledown Vale", "h1")
        self.assertEqual(len(browser.texts(".land")), 1)
        browser.go(f"rumor?id={belfry_rumor()}")
        browser.follow("On the map")
        self.assert_shows(".journey", "1. ", "seen here")

    def test_characters_are_filtered_by_faction_and_level(self):
        self.open("characters")
        Select(browser.find("[data-key=faction] select")).select_by_visible_text("Horde")
        until("no Wren", lambda: "Wren" not in browser.texts(".calling-card .person"))
        Select(browser.find("[data-key=level] select")).select_by_visible_text("30 to 39")
        until("their levels", lambda: {text[:7] for text in browser.texts(".calling-card .byline:nth-child(2)")}
              == {"Level 3"})
        self.assertNotRegex(browser.text(".cards"), "Dwarf|Gnome|Human")

    def test_bounties_have_rewards_and_hunters(self):
        self.open("bounties")
        self.assertEqual(browser.texts(".paged .stamp"), [])
        copper = next(bounty["copper"] for bounty in realms.api("bounty/list") if bounty["creature"] == "<script>")
        poster = next(text for text in browser.texts(".poster") if "<script>" in text)
        self.assertEqual(copper, 15360)
        self.assertIn("Reward: 1g53s60cFirst felled by Wren", poster)
        browser.follow("Every poster")
        self.assert_shows(".paged .stamp", "collected")
        self.assertEqual(len(browser.texts(".hunters li")), len(realms.api("bounty/hunters?limit=10")))

    def test_any_look_up_is_also_a_plain_table(self):
        self.open("bounty/hunters")
        self.assertEqual(browser.texts("tbody td:first-child"), [row["name"] for row in realms.api("bounty/hunters")])
        self.assertEqual([title.lower() for title in browser.texts("th")], ["hunter", "bounties", "paid", "last (utc)"])

    def test_grudges_stand_worst_first_and_lead_to_characters(self):
        self.open("grudges")
        self.assertEqual([browser.texts(".rung h2")[index] for index in (0, -1)], ["Archnemesis", "Rival"])
        self.assert_shows(".rung:first-child", "Skarn killed Wren", "5 kills", "avenged")
        browser.follow("Skarn")
        self.assert_shows(".portrait", "Skarn", "Orc Rogue")

    def test_a_wipe_has_its_timeline_and_report(self):
        self.open("wipes")
        browser.follow("The Drowned Belfry")
        self.assertEqual(browser.texts(".timeline .moment"), ["+0 s", "+3 s", "+6 s", "+9 s", "+14 s"])
        self.assert_shows(".timeline", "Fizzwick fell to Abbot Undertow", "Wren lost to the scenery")
        self.assert_shows(".letter", "To Wren", "Root cause")

    def test_a_wipe_links_a_killer_who_is_a_character_and_shows_only_the_reports_that_were_sent(self):
        incident = realms.api("incident/show?id=1")
        incident["deaths"][0].update(cause="character", killer="Skarn")
        incident["reports"] = [{"reader": "Wren", "subject": None, "body": None}]
        self.open("wipes")
        browser.driver.execute_script("""const [body, real] = [arguments[0], fetch];
            window.fetch = (url, options) => (String(url).includes("incident/show")
                ? Promise.resolve(new Response(body)) : real(url, options));""", json.dumps(incident))
        browser.go("wipe?id=1")
        self.assertIn("Skarn", browser.texts(".timeline a"))
        self.assert_shows("main", "No report was sent.")

    def test_a_character_has_a_card_feelings_beliefs_and_a_band(self):
        self.open("character?name=Borin")
        self.assert_shows(".portrait", "Dwarf Warrior", "Borin is a", realms.api("whois?name=Borin")["habit"])
        self.assertNotIn("You ", browser.text(".portrait"))
        self.assert_shows("[data-key='History with players']", "Wren")
        friend = realms.api("relations?name=Borin")[0]
        self.assertEqual(browser.texts("tbody tr:first-child td")[1:],
                         [f"{friend['feeling']} {friend['liking']:+}",
                          f"{friend['their_feeling']} {friend['their_liking']:+}"])
        self.assert_shows(".beliefs", realms.api("beliefs?name=Borin")[1]["text"], "100% sure")
        band = realms.api(f"band/show?id={wrens_band()['id']}")
        browser.follow(band["name"])
        self.assertEqual(browser.texts(".calling-card .person"), band["members"])
        self.assert_shows(".deed", "Duchess Pinch")
        browser.follow("All bands")
        self.assert_shows(".band", band["name"], "Oakhart")

    def test_a_rumor_is_a_tree_that_fades_and_marks_changes(self):
        self.open("rumors")
        browser.follow("The Drowned Belfry")
        tree = realms.api(f"rumor/trace?id={belfry_rumor()}")["tree"]
        for depth in range(7):
            level = [node for node, hops in tellers(tree) if hops == depth]
            self.assertEqual(browser.texts(".tree" + " > ul > li" * (depth + 1) + " > .teller .person"),
                             [node["name"] for node in level])
        self.assert_shows(".tree", "Borin 100% sure", "60% sure")
        shades = browser.run("return [...document.querySelectorAll('.teller')]"
                             ".map((card) => getComputedStyle(card).backgroundColor)")
        self.assertEqual(len(set(shades)), len({round(node["confidence"] or 0, 4) for node, _ in tellers(tree)}))

        fact, node = next((fact["fact"], node) for fact in realms.api("rumor/list")
                          for node, _ in tellers(realms.api(f"rumor/trace?id={fact['fact']}")["tree"])
                          if node["changed"] and set((node["text"] or "").split()) - set(fact["text"].split()))
        browser.go(f"rumor?id={fact}")
        self.assert_shows(".tree", f"{node['changed'][0]} changed", node["text"])
        self.assertTrue(browser.texts(".tree mark"))

    def test_a_city_is_plotted_with_north_up_and_west_left(self):
        self.open("cities")
        browser.follow("Tallowmere")
        fates = ("present", "edited", "missing", "conflict")
        self.assertEqual([len(browser.texts(f".plot .{fate}")) for fate in fates], [33, 1, 5, 1])
        self.assertEqual(len({browser.find(f".plot .{fate}").get_attribute("d") for fate in fates}), 4)
        self.assert_shows("table", "guid 5020 · map")
        self.assert_shows("table", "Mayor Applewhite")
        boxes = browser.run("return [...document.querySelectorAll('.plot .spawn')]"
                            ".map((mark) => [mark.textContent, mark.getBoundingClientRect()])")
        points = realms.api("city/plot?name=tallowmere")["points"]
        for axis, edge in (("x", "top"), ("y", "left")):
            furthest = max(points, key=lambda point: point[axis])
            self.assertIn(f"({furthest['guid']})", min(boxes, key=lambda box: box[1][edge])[0])

    def test_dialogue_has_rows_latency_and_the_rejected_line(self):
        self.open("dialogue")
        self.assert_shows(".heard", "where should we quest?")
        self.assert_shows(".grounds li", "Warden Isolde")
        self.assert_shows("del", INVENTED_LINE)
        self.assertRegex(browser.text(".grounds"), r"\d+ ms")
        self.assertNotIn("Grimbold", browser.text(".bubble"))

    def test_dialogue_shows_a_dropped_line_and_why(self):
        self.open("dialogue")
        self.assert_shows(".exchange:has(.tag.bad)", "dropped", "The speaker is offline", "passed unspoken")

    def test_the_pool_has_workers_leases_stuck_places_and_a_log(self):
        self.open("pool")
        browser.await_text("Dogberry", "[data-key=Leases]")
        self.assert_shows("[data-key=Workers]", "local-1", "of 40 bots")
        self.assert_shows("[data-key='Stuck places']", "on map 0")
        browser.follow(", rounds")
        self.assert_shows("table", "move to", "accepted")

    def test_search_narrows_as_one_types_and_keeps_the_focus(self):
        self.open("characters")
        self.assertEqual(browser.texts(".calling-card .person")[0], "Wren")
        box = browser.find("input")
        box.send_keys("fizzw")
        until("one match", lambda: browser.texts(".calling-card .person") == ["Fizzwick"])
        self.assertEqual(browser.focused(), box)
        self.assertTrue(browser.driver.current_url.endswith("#/characters?text=fizzw"))
        box.send_keys("zzz")
        browser.await_text("Nobody here answers to that")

    def test_lists_are_paged(self):
        self.open("characters")
        first = browser.texts(".calling-card .person")
        browser.follow("Next")
        self.assertEqual(first + browser.texts(".calling-card .person"),
                         [who["name"].replace(RIGHT_TO_LEFT, "") for who in realms.api("identity/search?limit=72")])
        self.assertEqual(browser.focused().get_attribute("aria-label"), "Page 2")
        browser.follow("Previous")
        self.assertEqual(browser.texts(".calling-card .person"), first)
        self.assertEqual(browser.texts("[rel=prev]"), [])

        browser.go("admin?kind=death")
        newest = int(browser.find(".feed li").get_attribute("data-key"))
        browser.follow("Next")
        self.assertLess(int(browser.find(".feed li").get_attribute("data-key")), newest)
        self.assertEqual(browser.texts(".feed li:not([data-kind=death])"), [])

    def test_what_is_not_there_is_said_to_be_not_there(self):
        self.tolerated = ["status of 404", "status of 400"]
        self.open()
        for route in ("cellar", "constructor", "character?name=Zorblax", "wipe?id=999", "city?name=Dalaran"):
            browser.go(route)
            self.assert_shows("h1", "Never heard of it")
        browser.go("wipe?id=first")
        self.assert_shows(".trouble", "id must be a whole number")


class Safety(SiteTest):
    def test_markup_in_names_and_chat_is_text(self):
        self.open()
        for route, words in (("bounties", "<script>"), ("wipes", "<script>"), ("wipe?id=2", "<script>"),
                             ("chronicle", "<script>"), ("character?name=Wren", "<script>"), ("map", "<script>"),
                             ("admin?kind=chat", '<i>this</i> "safe"'), ("dialogue", '<i>this</i> "safe"'),
                             ("character?name=Borin", "<img src=x onerror=alert(1)>"), ("grudges", VANDAL)):
            with self.subTest(route):
                browser.go(route)
                self.assert_shows("main", words)
                self.assertEqual(browser.texts("main script, main img, bdi i, bdi b"), [])
                self.assertNotIn(RIGHT_TO_LEFT, browser.text())
        browser.follow(VANDAL)
        self.assertEqual(browser.text("h1 bdi"), VANDAL)

    def test_whispers_party_chat_typed_lines_and_secrets_are_nowhere(self):
        self.open()
        for route in every_route() + ["admin?kind=chat", "admin?kind=command", "character?name=Maribel"]:
            browser.go(route)
            self.assertNotRegex(browser.driver.page_source, "(?i)hush(whisper|party|typed|secret)", route)


class Looks(SiteTest):
    def test_every_page_fits_a_phone(self):
        browser.resize(PHONE)
        self.open()
        for route in every_route():
            with self.subTest(route):
                browser.go(route)
                self.assertEqual(browser.texts(".trouble"), [])
                self.assertEqual(browser.run("const root = document.documentElement;"
                                             "return root.scrollWidth - root.clientWidth"), 0)
                self.photograph(route, "phone", PHONE)

    def test_every_page_is_readable_in_both_themes(self):
        self.open()
        for route in every_route():
            browser.go(route)
            self.assertNotRegex(browser.text(), r"undefined|\bnull\b|NaN|\[object")
            for theme in ("light", "dark"):
                with self.subTest(route, theme=theme):
                    browser.prefer(theme, motion="reduce")
                    until(theme, lambda: browser.theme() == theme)
                    self.assertEqual(browser.faint_text(), [])
                    self.photograph(route, theme, DESK)

    def test_the_toggle_overrules_the_system_and_is_remembered(self):
        self.open("bands")
        by_day = browser.find("body").value_of_css_property("background-color")
        browser.find("#theme").click()
        self.assertNotEqual(browser.find("body").value_of_css_property("background-color"), by_day)
        self.open("bands")
        self.assertEqual((browser.theme(), browser.find("#theme").get_attribute("aria-pressed")), ("dark", "true"))
        browser.find("#theme").click()
        self.assertEqual((browser.theme(), browser.run("return localStorage.length")), ("light", 0))

    def test_nothing_moves_for_those_who_ask(self):
        self.open("admin")
        self.assertNotEqual(browser.find(".feed li").value_of_css_property("animation-name"), "none")
        browser.prefer("light", motion="reduce")
        self.assertEqual(browser.find(".feed li").value_of_css_property("animation-name"), "none")

    def test_the_keyboard_is_enough(self):
        self.open("wipes")
        browser.press(Keys.TAB)
        self.assertEqual(browser.focused().text, "Skip to the page")
        self.assertEqual(browser.focused().value_of_css_property("outline-style"), "solid")
        browser.press(Keys.ENTER, Keys.TAB)
        self.assertEqual(browser.focused().text, "The Sallow Fens")
        browser.turn_page(lambda: browser.press(Keys.ENTER))
        self.assertEqual((browser.focused().tag_name, browser.driver.title), ("h1", "The Sallow Fens · hearsay"))

        self.open()
        browser.turn_page(lambda: browser.press(*[Keys.TAB] * 7, Keys.ENTER))
        self.assertEqual((browser.focused().text, browser.text("[aria-current=page]")), ("Bounty board", "Bounties"))


class LiveFeed(SiteTest):
    def test_a_new_event_arrives_and_takes_neither_focus_nor_scroll(self):
        self.open("admin")
        browser.run("document.getElementById('pause').focus(); scrollTo(0, 60)")
        realms.cue("slay Latecomer")
        browser.await_text("Wren killed Latecomer", ".feed")
        self.assertEqual((browser.focused().text, browser.run("return scrollY")), ("Pause", 60))

    def test_the_feed_waits_while_paused_or_read(self):
        self.open("admin")
        browser.find("#pause").click()
        browser.await_text("Paused")
        realms.cue("slay Straggler")
        outlast_a_poll()
        self.assertNotIn("Straggler", browser.text(".feed"))
        browser.find("#pause").click()
        browser.await_text("Straggler", ".feed")

        link = browser.find(".feed li:last-child a")
        browser.run("arguments[0].focus()", link)
        browser.await_text("Held while you read")
        self.assertEqual(browser.focused(), link)


class BehindAProxy(SiteTest):
    def site(self):
        return f"http://{proxy.address}{Proxy.PREFIX}"

    def polls(self):
        return [moment for moment, path in proxy.asked if path == "/api/status?local=1"]

    def test_it_polls_slowly_and_only_while_visible(self):
        proxy.asked.clear()
        self.open("admin")
        self.assertTrue(browser.texts(".feed li"))
        set_hidden = ("Object.defineProperty(document, 'hidden', {value: arguments[0], configurable: true});"
                      "document.dispatchEvent(new Event('visibilitychange'))")
        until("a second poll", lambda: len(self.polls()) == 2)
        browser.run(set_hidden, True)
        outlast_a_poll()
        first, second = self.polls()
        self.assertGreaterEqual(second - first, POLL_SECONDS)
        browser.run(set_hidden, False)
        until("a third poll", lambda: len(self.polls()) == 3)

    def test_retry_after_is_honoured_even_on_another_page(self):
        self.tolerated = ["status of 429"]
        proxy.asked.clear()
        proxy.refusals.append((429, 6))
        self.open("wipes")
        self.assert_shows(".trouble", "One at a time, please", "keeps trying")
        browser.go("bands")
        browser.await_text("Oakhart")
        (refused, _), (retried, _) = proxy.asked
        self.assertGreaterEqual(retried - refused, 6)

    def test_a_database_that_is_away_is_explained(self):
        self.tolerated = ["status of 503"]
        proxy.refusals.append((503, 5))
        self.open("wipes")
        self.assert_shows(".trouble", "The ledger is out of reach", "hearsay doctor", "not just now")


class Translated(SiteTest):
    def site(self):
        return f"http://{proxy.address}{Proxy.PREFIX}"

    def translate(self, language, reword):
        english = json.loads(fetch(realms.busy, "/wordings.js")[2].decode().partition("wordings = ")[2].rstrip(";\n"))
        wordings = json.dumps({topic: reword(topic, wording) for topic, wording in english.items()})
        proxy.wordings = f'export const language = "{language}"; export const wordings = {wordings};'.encode()
        self.addCleanup(setattr, proxy, "wordings", None)

    def evaluate(self, module, expression):
        return browser.run(f"return import(new URL('lib/{module}.js', location)).then(({module}) => {expression})")

    def test_forms_agree_with_a_number_or_a_character(self):
        self.translate("ru", {"site.tally": "{number} {number:раз/раза/раз!}", "word.mage": "{who:маг/магичка}"}.get)
        self.open("bands")
        tallies = self.evaluate("words", "[21, 3, 5, 1.5].map((number) => words.phrase('site.tally', {number}))")
        self.assertEqual(tallies, ["21 раз", "3 раза", "5 раз!", "1,5 раз!"])
        self.assertEqual(self.evaluate("words", "[0, 1, null].map((gender) => words.word('mage', {gender}))"),
                         ["маг", "магичка", "маг"])
        self.assertEqual((browser.run("return document.documentElement.lang"), browser.complaints()), ("ru", []))
        self.evaluate("words", "words.say('site.nothing')")
        self.assertIn("there is no topic site.nothing", "".join(browser.complaints()))

    def test_names_are_linked_without_spaces_but_not_inside_words(self):
        self.open("bands")
        told = {"text": "昨天Wren杀了小明和Wrenna。", "names": ["Wren", "小明"]}
        links = self.evaluate("parts", f"[...parts.withNames({json.dumps(told)}).children].map((a) => a.text)")
        self.assertEqual(links, ["Wren", "小明"])

    def test_every_page_has_room_for_longer_words(self):
        def stretch(_, wording):
            return re.sub(r"(\{.*?\})|\w+",
                          lambda word: word[1] or word[0] + word[0][:round(0.4 * len(word[0]))], wording)

        self.translate("de", stretch)
        self.open()
        for route in every_route():
            browser.go(route)
            for look, size in (("long-phone", PHONE), ("long-tablet", (720, 900)), ("long", DESK)):
                with self.subTest(route, look=look):
                    browser.resize(size)
                    self.assertEqual(browser.run("const root = document.documentElement;"
                                                 "return root.scrollWidth - root.clientWidth"), 0)
                    self.photograph(route, look, size)


class EmptyRealm(SiteTest):
    def site(self):
        return f"http://{realms.bare}/"

    def test_each_page_says_how_to_make_something_happen(self):
        self.open("admin")
        self.assert_shows(".links", "ScriptNever heard from")
        self.assertTrue(browser.texts(".reasons li"))
        advice = ["Log in", "Kill a rare", "makes a Rival", "Take a party", "Make a character", "hearsay rumor plant",
                  "same party", "hearsay city snapshot", "where should we quest", "hearsay pool start",
                  "this page is about you", "kill a rare", "something to print"]
        for route, words in zip(SECTIONS, advice, strict=True):
            with self.subTest(route):
                browser.go(route)
                self.assert_shows(".empty", words)
                self.photograph(route, "empty", DESK)

    def test_the_sidecar_goes_away_and_comes_back(self):
        self.tolerated = ["net::ERR_"]
        self.open("admin")
        realms.cue("close_bare")
        try:
            browser.await_text("Nobody is behind the bar", "#trouble")
            self.assert_shows("main", "The quill is dry")
            browser.go("wipes")
            self.assert_shows(".trouble", "Nobody is behind the bar", "hearsay run")
            self.photograph("wipes", "away", DESK)
        finally:
            realms.open_bare()
        browser.await_text("The gravedigger")
        self.assertEqual(browser.text("#trouble"), "")
