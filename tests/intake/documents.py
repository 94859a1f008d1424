"""Makes PDF and Word files, part by part."""

import io

import docx
from docx.opc.packuri import PackURI
from docx.opc.part import Part
from docx.oxml import parse_xml
from PIL import Image, ImageDraw, ImageFont
from pypdf import PdfWriter
from pypdf.generic import ContentStream, DictionaryObject, NameObject

OFFICE = "http://schemas.openxmlformats.org"
NAMESPACES = (
    f'xmlns:w="{OFFICE}/wordprocessingml/2006/main" xmlns:mc="{OFFICE}/markup-compatibility/2006" '
    f'xmlns:m="{OFFICE}/officeDocument/2006/math" xmlns:v="urn:schemas-microsoft-com:vml"'
)


def at(down, text, left=40, size=11, font="F"):
    """One line of a page that is 600 points wide and 800 high."""
    return f"BT /{font} {size} Tf {left} {800 - down} Td ({text}) Tj ET "


def column(*lines, down=100, step=14, **style):
    return "".join(at(down + step * place, line, **style) for place, line in enumerate(lines))


def pdf(*pages, change=lambda writer: None):
    writer = PdfWriter()
    fonts = {
        NameObject(f"/{name}"): DictionaryObject(
            {NameObject("/Subtype"): NameObject("/Type1"), NameObject("/BaseFont"): NameObject(f"/{font}")}
        )
        for name, font in (("F", "Helvetica"), ("B", "Helvetica-Bold"))
    }
    for drawing in pages:
        page = writer.add_blank_page(600, 800)
        page[NameObject("/Resources")][NameObject("/Font")] = DictionaryObject(fonts)
        stream = ContentStream(None, writer)
        stream.set_data(drawing.encode("latin-1"))
        page.replace_contents(stream)
    change(writer)
    writer.write(content := io.BytesIO())
    return content.getvalue()


def scan(*columns, format="PDF"):
    page = Image.new("RGB", (560 * len(columns), 240), "white")
    for place, lines in enumerate(columns):
        font = ImageFont.load_default(28)
        ImageDraw.Draw(page).multiline_text(
            (20 + 560 * place, 30), "\n".join(lines), "black", font, spacing=14
        )
    page.save(content := io.BytesIO(), format)
    return content.getvalue()


def run(text, style=""):
    return f'<w:r><w:rPr>{style}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def paragraph(*parts):
    return f"<w:p>{''.join(part if part.startswith('<') else run(part) for part in parts)}</w:p>"


def word(body, picture=None, **parts):
    """`parts` are such as `footnotes` and `header`."""
    document = docx.Document()
    document.element.body[:] = parse_xml(f"<w:body {NAMESPACES}>{body}</w:body>")
    if picture:
        document.add_paragraph().add_run().add_picture(io.BytesIO(picture))
    for kind, xml in parts.items():
        blob = f"<w:{kind} {NAMESPACES}>{xml}</w:{kind}>".encode()
        part = Part(PackURI(f"/word/{kind}.xml"), "application/xml", blob)
        document.part.relate_to(part, f"{OFFICE}/officeDocument/2006/relationships/{kind}")
    document.save(content := io.BytesIO())
    return content.getvalue()
