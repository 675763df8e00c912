"""Short ways to ask about a page: `page.iframe["src"]`, `page.select("nav a")`."""

from selectolax.lexbor import LexborHTMLParser


def parse(html):
    return Element(LexborHTMLParser(html).root)


class Element:
    def __init__(self, node):
        self._node = node

    def select(self, selector):
        return [
            Element(node) for node in self._node.css(f":is({selector})") if node.mem_id != self._node.mem_id
        ]

    def select_one(self, selector):
        return next(iter(self.select(selector)), None)

    def find(self, tag, string=None):
        return next((found for found in self.select(tag) if string in (None, found.text)), None)

    def find_parent(self, tag):
        node = self._node.parent
        while node and node.tag != tag:
            node = node.parent
        return node and Element(node)

    def get_text(self, separator=""):
        return self._node.text(separator=separator)

    @property
    def text(self):
        return self.get_text()

    @property
    def attrs(self):
        return {name: value or "" for name, value in self._node.attributes.items()}

    def get(self, attribute, default=None):
        return self.attrs.get(attribute, default)

    def __getitem__(self, attribute):
        return self.attrs[attribute]

    def __getattr__(self, tag):
        if "_" in tag:
            raise AttributeError(tag)
        return self.select_one(tag)

    def __eq__(self, other):
        return str(self) == str(other)

    def __repr__(self):
        return self._node.html
