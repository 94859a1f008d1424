"""Which parts of a page belong to its article. In doubt they do, since any box may hold the verdict."""

import re
from collections.abc import Sequence

from lxml.html import HtmlElement

from desk.intake.documents.shown import INLINE, is_verdict, names_of

_AROUND = "menus, links and the rest of the page around the article"

_ROLES = ("navigation", "banner", "contentinfo", "dialog")
_FURNITURE = re.compile(
    r"(?i)(?<![a-z])(?:nav|navbar|navigation|menu|breadcrumbs?|share|sharing|newsletter|subscribe|related|"
    r"recommended|promo|ads?|advert|advertisement|cookies?|consent|sidebar)(?![a-z])"
)
_COMMENTS = re.compile(r"(?i)(?<![a-z])(?:comments|comment-?(?:list|body|content|form)|disqus)(?![a-z])")
_EDGES = re.compile(r"(?i)header|footer|masthead|copyright")


def reasons_to_omit(page: HtmlElement, prose: Sequence[HtmlElement]) -> dict[HtmlElement, str]:
    """For each element, why it is left out, or nothing. `prose` are known to be the article's paragraphs."""
    article = _article(prose) if prose else page
    held = {each for element in prose or page.iter("h1") for each in (element, *element.iterancestors())}
    reasons = {page: "" if page is article else _AROUND}
    barred, quoted = set(), set()
    for element in page.iterdescendants():
        parent = element.getparent()
        reason = "" if element is article else reasons[parent]
        if parent in barred:
            barred.add(element)
        elif not reason and (parent in quoted or element.tag in ("blockquote", "figure", "iframe")):
            quoted.add(element)
        elif (element not in held or element.tag == "nav") and (furniture := _furniture(element)):
            reason = furniture
            barred.add(element)
        elif reason and element not in held and _belongs(element, article):
            reason = ""
        reasons[element] = reason
    return reasons


def _article(prose: Sequence[HtmlElement]) -> HtmlElement:
    """The <main> or <article> with the prose, or else the smallest element with that and its heading."""
    around = _around(prose[0], prose[-1])
    if marked := [each for each in around if each.tag in ("main", "article") or each.get("role") == "main"]:
        return marked[-1]
    heading = prose[0].xpath("preceding::h1[1]") or [around[-1]]  # Without one, nothing says where it begins.
    return next(each for each in _around(around[0], *heading) if each.tag != "p")


def _around(first: HtmlElement, *others: HtmlElement) -> list[HtmlElement]:
    """The elements that hold them all, smallest first."""
    lines = [{other, *other.iterancestors()} for other in others]
    return [each for each in (first, *first.iterancestors()) if all(each in line for line in lines)]


def _belongs(element: HtmlElement, article: HtmlElement) -> bool:
    """Whether, though outside the article, it is its heading, its verdict or a box beside it."""
    inline = (child for child in element if child.tag in INLINE and child.tag != "a")
    if element.tag == "h1" or any(map(is_verdict, (element, *inline))):
        return True
    beside = element.getparent() is article.getparent()
    return beside and not _EDGES.search(f"{element.tag} {names_of(element)}") and not _is_links(element, 1)


def _furniture(element: HtmlElement) -> str:
    if element.tag in ("nav", "button", "dialog") or element.get("role") in _ROLES:
        return _AROUND
    if _COMMENTS.search(names_of(element)):
        return "readers' comments"
    if element.tag in INLINE or is_verdict(element):
        return ""
    if _FURNITURE.search(names_of(element)) and not element.xpath(".//blockquote[not(ancestor::a)]"):
        own_verdict = any(map(is_verdict, element.iterdescendants())) and not element.xpath(".//a")
        return "" if own_verdict else _AROUND
    if element.tag in ("footer", "article") and not element.xpath("ancestor::article"):
        return _AROUND  # The site's footer, or another story.
    return _AROUND if element.tag in ("ul", "ol", "aside") and _is_links(element, 2) else ""


def _is_links(element: HtmlElement, fewest: int) -> bool:
    links = ["".join(link.text_content().split()) for link in element.iter("a")]
    return len(links) >= fewest and sum(map(len, links)) > 0.7 * len("".join(element.text_content().split()))
