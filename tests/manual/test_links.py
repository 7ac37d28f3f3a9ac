"""Links between the project's documents lead somewhere."""

from urllib.parse import unquote, urlsplit

from page import Page


def leads_somewhere(document, link):
    url = urlsplit(link)
    if url.scheme:
        return True
    target = document.path.parent / unquote(url.path) if url.path else document.path
    if url.fragment and target.suffix == ".md" and target.exists():
        return unquote(url.fragment) in Page(target).anchors()
    return target.exists()


def test_relative_links_and_anchors_exist(document):
    assert [link for link in document.links() if not leads_somewhere(document, link)] == []
