import json
import re

from playwright.sync_api import expect

from desk.jobs.importing import ImportFile
from desk.jobs.queues import recent
from desk.storage.erasure import erase_item
from desk.storage.loading import every_item
from engine.cases import Post
from tests.desks import add_cases
from tests.intake.files import picture, write
from tests.servers import wait_until

TRICKY = "<img src=http://elsewhere.test/a> ![x](http://elsewhere.test/b) $5 and $10 :red[x]"


def test_a_messy_table_is_mapped_imported_reported_and_exported(server, page, workspace, tmp_path):
    table = (
        f'Week 3\nid;message;body;photo\n1;Hi;{TRICKY};img/a.png\n2;Hi;"Open\n3;Hi;Third;![y](/gone.png)\n'
    )
    files = [write(tmp_path, "posts.csv", table), write(tmp_path, "a.png", picture())]
    server.start()
    page.goto("/import")
    page.locator("input[type=file]").set_input_files(files)

    expect(page.get_by_text("Which column holds the text: message or body?")).to_be_visible()
    page.get_by_role("combobox", name="Post's text").click()
    page.get_by_role("option", name="body").click()
    expect(page.get_by_role("gridcell", name=TRICKY, include_hidden=True)).to_be_attached()
    assert not list(every_item(workspace))

    page.get_by_role("button", name="Import", exact=True).click()
    expect(page.get_by_text("2 imported, 0 already present, 1 rejected.")).to_be_visible()
    with page.expect_download() as report:
        page.get_by_role("button", name="Download the report").click()
    assert '"4","rejected","A quotation mark' in report.value.path().read_text()
    first, _ = every_item(workspace)
    assert (first.text, first.case.image.read_bytes()) == (TRICKY, picture())

    page.goto("/history")
    page.get_by_role("button", name="Export").first.click()
    page.get_by_role("combobox", name="Format").click()
    page.get_by_role("option", name="JSON Lines").click()
    page.get_by_role("button", name="Write the file").click()
    with page.expect_download() as export:
        page.get_by_role("button", name="Download factloupe.jsonl").click()
    assert [json.loads(line)["id"] for line in export.value.path().read_text().splitlines()] == ["1", "3"]


def choose_table(page, folder, rows):
    table = "id,text\n" + "".join(f"p{n},Post number {n}\n" for n in range(rows))
    page.goto("/import")
    page.locator("input[type=file]").set_input_files(write(folder, "posts.csv", table))
    return page.get_by_role("button", name="Import", exact=True)


def test_a_double_click_imports_once_and_a_later_click_again(server, page, workspace, tmp_path):
    server.start()
    (button := choose_table(page, tmp_path, 2)).dblclick(delay=60)
    expect(page.get_by_text("2 imported, 0 already present")).to_be_visible()
    assert len(recent(workspace, ImportFile)) == 1
    page.wait_for_timeout(600)
    button.click()
    expect(page.get_by_text("0 imported, 2 already present")).to_be_visible()


def test_an_import_outlasts_a_tick_the_tab_and_the_server(server, new_page, workspace, tmp_path):
    server.start()
    choose_table(page := new_page(), tmp_path, 60_000).click()
    expect(page.get_by_role("button", name="Cancel", exact=True)).to_be_visible()
    page.get_by_text("Download pictures that are given").click()
    wait_until(lambda: recent(workspace, ImportFile)[0].work.imported.new)
    page.close()
    server.restart()
    (page := new_page()).goto("/import")
    expect(page.get_by_text("60,000 imported, 0 already present, 0 rejected.")).to_be_visible()
    assert recent(workspace, ImportFile)[0].work.with_history
    wait_until(lambda: not list(workspace.jobs.glob("*/")))


def test_the_page_asks_for_an_odd_text_column_takes_an_encoding_and_ignores_row_numbers(
    server, new_page, workspace, tmp_path
):
    page = new_page("Ada")
    add_cases(workspace, **{"1": Post("Of another sheet")})
    table = "id;Wortlaut;Photo\n1;Паром затонул;img_7.png\n2;Да нет;\n".encode("cp866")
    files = {"tips.csv": table, "IMG_7.PNG": picture(), "spare.png": picture(), "Thumbs.db": b"x"}
    server.start()
    page.goto("/import")
    page.locator("input[type=file]").set_input_files([write(tmp_path, *each) for each in files.items()])
    expect(page.get_by_text("The file is not Unicode")).to_be_visible()
    page.get_by_role("combobox", name="Encoding").fill("cp866")
    page.get_by_role("option", name="cp866").click()
    expect(page.get_by_text("The file is not Unicode")).to_be_hidden()
    page.get_by_role("button", name="Yes").click()
    expect(page.get_by_role("gridcell", name="Паром затонул", include_hidden=True)).to_be_attached()

    page.get_by_role("button", name="Import", exact=True).click()
    expect(page.get_by_text("1 imported, 0 already present, 1 rejected.")).to_be_visible()
    expect(page.get_by_text("spare.png", exact=False).last).to_be_attached()
    page.wait_for_timeout(600)
    page.get_by_role("button", name="Ignore that column and import again").click()
    expect(page.get_by_text("1 imported, 1 already present, 0 rejected.")).to_be_visible()
    assert [(item.text, bool(item.picture)) for item in every_item(workspace)][1:] == [
        ("Да нет", False),
        ("Паром затонул", True),
    ]
    page.get_by_role("button", name="Review them").click()
    expect(page.get_by_text("Да нет").or_(page.get_by_text("Паром затонул")).first).to_be_visible()
    expect(page).to_have_url(re.compile("review"))
    expect(page.get_by_text("Of another sheet")).to_be_hidden()


def test_erasing_an_item_takes_the_files_that_are_still_chosen(server, page, workspace, tmp_path):
    server.start()
    (button := choose_table(page, tmp_path, 2)).click()
    expect(page.get_by_text("2 imported, 0 already present")).to_be_visible()
    assert list(workspace.uploads.rglob("posts.csv"))

    erase_item(workspace, "p1")
    button.click()
    expect(page.get_by_text("An item was erased")).to_be_visible()
    assert not list(workspace.root.rglob("posts.csv"))
    assert [item.id for item in every_item(workspace)] == ["p0"]
    page.locator("input[type=file]").set_input_files(write(tmp_path, "more.txt", "A tip\nAnother tip"))
    expect(page.get_by_text("The first 2 rows")).to_be_visible()
