"""Where the pictures in a sheet lie: over its cells, in them as Excel places them, or as WPS Office does.

openpyxl sees only the first kind, and only if it holds the whole workbook in memory.
"""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterator
from typing import TypeAlias
from xml.etree.ElementTree import Element
from zipfile import ZipFile

from defusedxml.ElementTree import iterparse, parse
from openpyxl.utils.cell import coordinate_to_tuple

Place: TypeAlias = tuple[int, int]
"""A row and a column, from 1."""

_POINT = 12_700
"""In the units of a drawing."""
_WPS_PICTURE = re.compile(r'DISPIMG\("([^"]+)"')


def pictures_in(archive: ZipFile, sheet: str) -> dict[Place, list[str]]:
    """The names of the archive's members, given that of a sheet."""
    if not any(name.startswith("xl/media/") for name in archive.namelist()):
        return {}
    found: defaultdict[Place, list[str]] = defaultdict(list)
    rich, wps = _rich_pictures(archive), _wps_pictures(archive)
    heights: defaultdict[int, float] = defaultdict(lambda: 15.0)
    drawings = []
    with archive.open(sheet) as file:
        parents = []
        for event, element in iterparse(file, ("start", "end")):
            if event == "start":
                parents.append(element)
                continue
            parents.pop()
            if element.tag.endswith("}drawing"):
                drawings.append(_target(element, "id", _relations(archive, sheet)))
            elif element.tag.endswith("}row"):
                if element.get("ht") and element.get("r"):
                    heights[int(element.attrib["r"])] = float(element.attrib["ht"])
                for cell in element:
                    named = _WPS_PICTURE.search("".join(cell.itertext())) if wps else None
                    if name := wps.get(named[1]) if named else rich.get(cell.get("vm", "")):
                        found[coordinate_to_tuple(cell.attrib["r"])].append(name)
                parents[-1].clear()
    for drawing in filter(None, drawings):
        for place, name in _floating(archive, drawing, heights):
            found[place].append(name)
    return dict(found)


def _floating(archive: ZipFile, drawing: str, heights: dict[int, float]) -> Iterator[tuple[Place, str]]:
    """By its top left corner, unless that only just reaches into the row above."""
    relations = _relations(archive, drawing)
    for anchor in _root(archive, drawing):
        row, column, down = (
            int(anchor.findtext(f".//{{*}}from/{{*}}{n}", "0")) for n in ("row", "col", "rowOff")
        )
        row += 1 + (down > 0.75 * heights[row + 1] * _POINT)
        for blip in anchor.iterfind(".//{*}pic//{*}blip"):
            if name := _target(blip, "embed", relations):
                yield (row, column + 1), name


def _rich_pictures(archive: ZipFile) -> dict[str, str]:
    """By a cell's `vm`, which leads through five lists, each of places in the next."""
    metadata = _root(archive, "xl/metadata.xml")
    blocks = [int(each.attrib["i"]) for each in metadata.iterfind(".//{*}rvb")]
    values = list(_root(archive, "xl/richData/rdrichvalue.xml"))
    structures = list(_root(archive, "xl/richData/rdrichvaluestructure.xml"))
    relations = _relations(archive, "xl/richData/richValueRel.xml")
    files = [_target(each, "id", relations) for each in _root(archive, "xl/richData/richValueRel.xml")]
    found = {}
    for number, each in enumerate(metadata.iterfind("{*}valueMetadata/{*}bk/{*}rc") if files else (), 1):
        value = values[blocks[int(each.attrib["v"])]]
        fields = zip(structures[int(value.attrib["s"])], value.iterfind("{*}v"), strict=False)
        for key, field in fields:
            if key.get("n") == "_rvRel:LocalImageIdentifier":
                found[str(number)] = files[int(field.text or "")]
    return found


def _wps_pictures(archive: ZipFile) -> dict[str, str]:
    """By the name in a cell's DISPIMG formula."""
    relations = _relations(archive, "xl/cellimages.xml")
    return {
        properties.get("name", ""): _target(blip, "embed", relations)
        for picture in _root(archive, "xl/cellimages.xml")
        for properties in picture.iterfind(".//{*}cNvPr")
        for blip in picture.iterfind(".//{*}blip")
    }


def _root(archive: ZipFile, name: str) -> Element:
    """An empty one for a part that the workbook lacks."""
    if name not in archive.NameToInfo:
        return Element("absent")
    with archive.open(name) as file:
        return parse(file).getroot()


def _relations(archive: ZipFile, part: str) -> dict[str, str]:
    folder, name = posixpath.split(part)
    return {
        each.attrib["Id"]: posixpath.normpath(posixpath.join(folder, each.attrib["Target"])).lstrip("/")
        for each in _root(archive, f"{folder}/_rels/{name}.rels")
        if each.get("TargetMode") != "External"
    }


def _target(element: Element, attribute: str, relations: dict[str, str]) -> str:
    id = next((value for name, value in element.items() if name.endswith(f"}}{attribute}")), "")
    return relations.get(id, "")
