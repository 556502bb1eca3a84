"""The site's scripts and its topics match. This needs no browser, and runs from the top of the sources."""
import pathlib
import re
import unittest

SHARED = pathlib.Path("knowledge/language/english/lines/site.txt")


def topics_in(path):
    """The slots and the wordings of each."""
    text = re.sub(r"(?m)^#.*", "", path.read_text()) if path.exists() else ""
    return {name: (slots.split(), list(filter(None, wordings.splitlines())))
            for name, slots, wordings in re.findall(r"(?m)^\[(.*?)\](.*)((?:\n(?!\[).*)*)", text)}


def patterns_in(scripts):
    """A name that ends in ${...} stands for every topic that starts so."""
    return {re.escape(name) + (".+" if end == "$" else "")
            for script in scripts for name, end in re.findall(r'["`](site\.[\w.]+)(["`$])', script.read_text())}


def parts():
    yield SHARED, list(pathlib.Path("sidecar/web/site").rglob("*.js"))
    for folder in pathlib.Path("handlers").glob("*/"):
        yield folder / "site_lines.txt", list(folder.glob("page.js"))


class Topics(unittest.TestCase):
    def test_a_script_names_only_its_own_topics_and_the_shared_ones(self):
        for path, scripts in parts():
            known = [*topics_in(path), *topics_in(SHARED)]
            for pattern in patterns_in(scripts):
                self.assertTrue(any(re.fullmatch(pattern, name) for name in known), f"{path} lacks {pattern}")

    def test_each_topic_is_used_and_has_one_wording_with_known_slots(self):
        for path, scripts in parts():
            patterns = patterns_in(scripts)
            for name, (slots, wordings) in topics_in(path).items():
                self.assertTrue(any(re.fullmatch(pattern, name) for pattern in patterns), f"{name} is unused")
                self.assertEqual(len(wordings), 1, name)
                self.assertLessEqual(set(re.findall(r"\{(\w+)", wordings[0])), set(slots), name)
