"""The Import page: choose files, check how they are read, import them, see what became of each row."""

import csv
import io
import time
from typing import Any

import streamlit as st

from desk.intake.columns import Layout, lay_out, listed
from desk.intake.encoding import ENCODING_FLAG
from desk.intake.importing import Imported, Remark
from desk.intake.options import ReadOptions
from desk.intake.own import defused
from desk.intake.sources import Source
from desk.intake.uploads import Preview, Upload, preview
from desk.jobs.importing import ImportFile, remarks_of
from desk.jobs.queues import recent, submit
from desk.jobs.records import Job
from desk.records import Labels, new_token
from desk.review.rules import Permission
from desk.rows import Rejected, Row
from desk.states import JobState
from desk.workspace import Workspace
from ui.documents import choose_encoding, without_flags
from ui.items import review_batch
from ui.jobs import watch_job
from ui.people import allowed, person
from ui.text import plain

_FIELDS = {
    "id": "Id",
    "text": "Post's text",
    "image": "Post's picture",
    "label": "Label",
    "claim": "Claim",
    "document": "Document",
    "document_file": "Document's file",
    "claim_image": "Claim's picture",
    "document_image": "Document's picture",
    "text_label": "Text label",
    "image_label": "Picture label",
}
_SHOWN_REMARKS = 1000
_DOUBLE_CLICK_SECONDS = 0.5


def page() -> None:
    workspace, notice = Workspace.find(), st.empty()
    if "upload" in st.session_state and st.session_state["upload"][1].erased:
        st.session_state["uploader"] = new_token()  # Only a new key empties it.
        notice.info("An item was erased, and with it the files that were chosen here. Choose them again.")
    files = st.file_uploader(
        "A table (CSV, TSV, XLSX, JSON, JSONL) with its pictures and documents, a list of tips, "
        "a chat's export, a ZIP, or pictures alone",
        accept_multiple_files=True,
        key=st.session_state.get("uploader"),
    )
    if not files:
        st.session_state.pop("upload", None)
        st.info(
            "Choose a file to see how it will be read. Nothing is stored until you press Import.\n\n"
            "A post needs a `text` or an `image` column, and a pair `claim` and `document` or "
            "`document_file`. A `.txt` file may have one tip a line. Exports of WhatsApp, Telegram, "
            "Zeeschuimer, "
            "CrowdTangle, Meta Content Library, 4CAT, Meedan Check, the X API, Label Studio, FACTIFY and "
            "Factloupe are read as they are."
        )
        jobs = _own_imports(workspace)
        _show_imports(workspace, jobs, jobs[-1] if jobs else None)
        if jobs and jobs[-1].work.imported.taken:
            st.info("If the file's ids only number its rows, choose it again and clear Id under Columns.")
        return
    key = "".join(file.file_id for file in files)
    if st.session_state.get("upload", (None,))[0] != key:
        with st.spinner("Opening the files"):
            st.session_state["upload"] = key, Upload(workspace, [(file.name, file) for file in files])
    upload: Upload = st.session_state["upload"][1]
    if upload.ignored:
        st.caption(plain(f"Left out, since no import reads such files: {listed(upload.ignored)}."))
    table = 0 if upload.tables else None
    if len(upload.tables) > 1:
        several = "There are several tables. Import them one at a time:"
        table = st.selectbox(several, range(len(upload.tables)), format_func=upload.tables.__getitem__)
    key = f"{key}-{table}"

    source = upload.source(table, _options(key))
    seen = preview(source)
    if table is None and seen.problem:
        st.error("These files hold no table and no picture. Documents go to the Library, or to Check.")
    elif seen.columns:
        _choose_columns(seen, _mapping(key), key)
    elif seen.problem:
        st.error(plain(without_flags(seen.problem)))
    if not seen.problem:
        name = "Pictures" if table is None else upload.tables[table]
        name = upload.names[0] if len(upload.names) == 1 and len(upload.tables) < 2 else name
        _import(workspace, upload, table, seen, source.batch_name(name), key)
    if table is not None:
        _choose_options(source, key)
    if not seen.problem:
        _show_preview(seen)


def _mapping(key: str) -> dict[str, str]:
    return st.session_state.setdefault(f"mapping-{key}", {})


def _options(key: str) -> ReadOptions:
    chosen = {name: st.session_state.get(f"{name}-{key}") for name in ("encoding", "header_row", "senders")}
    return ReadOptions.model_validate(
        {"mapping": _mapping(key)} | {n: v for n, v in chosen.items() if v is not None}
    )


def _choose_options(source: Source, key: str) -> None:
    """Another encoding or header gives the columns other names, so the choice of columns starts afresh."""
    kind, chat = source.path.suffix.lower(), source.is_chat
    with st.container(horizontal=True, vertical_alignment="bottom"):
        if kind != ".xlsx":
            choose_encoding(f"encoding-{key}", _mapping(key).clear)
        if chat:
            st.checkbox("Keep the senders' names and numbers", key=f"senders-{key}")
        elif "json" not in kind:
            st.number_input(
                "Header row (0 for none)",
                0,
                10_000,
                value=None,
                placeholder="Detected",
                key=f"header_row-{key}",
                on_change=_mapping(key).clear,
                width=200,
            )
    notes = [note for note in source.notes if "--column" not in note]  # The page asks those as questions.
    if notes:
        (st.warning if ENCODING_FLAG in notes[0] else st.caption)(plain(without_flags(" ".join(notes))))


def _choose_columns(seen: Preview, mapping: dict[str, str], key: str) -> None:
    """Only what the user changes enters the mapping, so that rows with other columns still find theirs."""

    def choose(field: str) -> None:
        mapping[field] = st.session_state[f"{field}-{key}"] or ""

    layout = lay_out(seen.columns, mapping)
    _ask(layout, seen.problem)
    for field, column in seen.unread.items() if not layout.doubts else ():
        with st.container(horizontal=True, vertical_alignment="center"):
            st.warning(plain(f"Does the column “{column}” hold the {_FIELDS[field].lower()}?"))
            st.button("Yes", f"yes-{field}-{key}", on_click=mapping.update, args=({field: column},))
            st.button("No", f"no-{field}-{key}", on_click=mapping.update, args=({field: ""},))
    title = f"Columns: read as an export of {layout.source}" if layout.source else "Columns"
    with st.expander(title, expanded=bool(seen.layout.problem)):
        places = [*st.columns(6), *st.columns(6)]
        for place, (field, label) in zip(places, _FIELDS.items(), strict=False):
            st.session_state[f"{field}-{key}"] = layout.fields.get(field, (None,))[0]
            place.selectbox(
                label,
                seen.columns,
                index=None,
                placeholder="Choose one" if field in layout.doubts else "None",
                key=f"{field}-{key}",
                on_change=choose,
                args=(field,),
            )


def _ask(layout: Layout, problem: str | None) -> None:
    if not problem:
        return
    for field, columns in layout.doubts.items():
        st.warning(plain(f"Which column holds the {field.replace('_', ' ')}: {' or '.join(columns)}?"))
    if not layout.doubts:
        st.warning(
            "Choose the column that holds the text, the claim or the picture."
            if layout.problem
            else plain(problem)
        )


def _import(
    workspace: Workspace, upload: Upload, table: int | None, seen: Preview, name: str, key: str
) -> None:
    def start(token: str, **mapping: str) -> None:
        if (
            upload.erased
            or time.monotonic() < st.session_state.get("import asked", 0) + _DOUBLE_CLICK_SECONDS
        ):
            return
        _mapping(key).update(mapping)
        work = ImportFile(
            by=person().name,
            table=table,
            moved=upload.moved(table, _options(key)),
            options=_options(key),
            batch=st.session_state[f"batch-{key}"],
            fetch_urls=st.session_state[f"fetch-{key}"],
            with_history=allowed(Permission.IMPORT_HISTORY),
        )
        submit(workspace, work, token, upload.copy_to)
        st.session_state.update({"import asked": time.monotonic(), f"import-{key}": token})

    jobs = _own_imports(workspace)
    job = next((each for each in jobs if each.token == st.session_state.get(f"import-{key}")), None)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.text_input("Batch name", name, max_chars=200, key=f"batch-{key}", width=320)
        # Until its import has ended, the button asks for that same one.
        token = job.token if job and job.under_way else new_token()
        st.button(
            "Import", type="primary", disabled=bool(job and job.under_way), on_click=start, args=(token,)
        )
        st.checkbox(
            "Download pictures that are given as URLs",
            key=f"fetch-{key}",
            help="Documents too. The sites that host them will see this machine's address.",
        )
    with st.container():
        ids = lay_out(seen.columns, _mapping(key)).fields.get("id")
        if job and not job.under_way and job.work.imported.taken and ids:
            with st.container(horizontal=True, vertical_alignment="center"):
                taken = f"Rows whose id is taken by another item: {job.work.imported.taken:,}."
                st.info(plain(f"{taken} If the column “{ids[0]}” only numbers the rows, ignore it."))
                st.button(
                    "Ignore that column and import again", on_click=start, args=(token,), kwargs={"id": ""}
                )
        _show_imports(workspace, jobs, job)


def _own_imports(workspace: Workspace) -> list[Job[ImportFile]]:
    return [job for job in recent(workspace, ImportFile) if job.work.by == person().name]


def _show_imports(workspace: Workspace, jobs: list[Job[ImportFile]], chosen: Job[ImportFile] | None) -> None:
    """Those under way, and the outcome of the chosen one."""
    for job in jobs:
        if job.under_way:
            st.caption(plain(f"{job.work.batch}: the import goes on if you leave this page."))
            watch_job(workspace, job, "Cancelling. The rows imported so far are kept.")
    if chosen and not chosen.under_way:
        st.caption(plain(f"The import of {chosen.work.batch}"))
        if chosen.state != JobState.DONE:
            why = (
                "The import was cancelled."
                if chosen.state == JobState.CANCELLED
                else f"{chosen.step} The import stopped."
            )
            st.warning(plain(f"{why} Importing again adds no row twice."))
        _report(
            workspace, chosen.work.batch.strip(), chosen.work.imported, remarks_of(workspace, chosen.token)
        )


def _show_preview(seen: Preview) -> None:
    st.caption(
        f"The first {len(seen.rows)} rows, as they are read" if len(seen.rows) > 1 else "As it is read"
    )
    lines = [_preview_line(row) for row in seen.rows]
    filled = [
        name
        for name in dict.fromkeys(n for line in lines for n in line)
        if any(line.get(name) for line in lines)
    ]
    st.dataframe([{name: line.get(name) or "" for name in filled} for line in lines], hide_index=True)


def _preview_line(row: Row | Rejected) -> dict[str, Any]:
    if isinstance(row, Rejected):
        return {"Row": row.number, "Remarks": f"Rejected: {row.cause}"}
    case = row.case
    text, document = case.text, case.texts.get("document", "")
    found = sum(side is not None for side in (*case.pictures.values(), *case.more_images))
    pictures = [
        f"{count} {how}" for count, how in ((found, "found"), (len(row.image_urls), "by URL")) if count
    ]
    labels = Labels(label=row.label, text_label=row.text_label, image_label=row.image_label)
    return {
        "Row": row.number,
        "Id": row.id,
        "Kind": case.task,
        "Text or claim": text[:100] + "…" * (len(text) > 100),
        "Document": document[:60] + "…" * (len(document) > 60),
        "Pictures": ", ".join(pictures) or "none",
        "Label": labels.overall or labels.image_label,
        "Remarks": " ".join(row.warnings),
        "Other columns": ", ".join(row.columns),
    }


def _report(workspace: Workspace, batch: str, imported: Imported, remarks: list[Remark]) -> None:
    (st.warning if imported.rejected else st.success)(str(imported))
    if imported.unfetched:
        st.info(
            f"Rows whose pictures are URLs, and were not downloaded: {imported.unfetched:,}. "
            "To add them, tick the box and import again."
        )
    if imported.new or imported.present:
        with st.container(horizontal=True, vertical_alignment="center"):
            if st.button("Review them", icon=":material/rule:"):
                review_batch(workspace, batch)
            st.caption("Scoring goes on in the background.")
    if remarks:
        worst = sorted(remarks, key=lambda remark: remark.kind)[:_SHOWN_REMARKS]
        st.dataframe(
            [
                {"Row": str(n or "File"), "Outcome": kind, "Why": without_flags(text)}
                for n, kind, text in worst
            ],
            hide_index=True,
            column_config={"Row": {"width": 60}, "Outcome": {"width": 90}, "Why": {"width": 1100}},
            height="content" if len(worst) < 6 else 230,
        )
        st.download_button(
            f"Download the report ({len(remarks):,} lines)",
            lambda: _as_csv(remarks),
            "import-report.csv",
            on_click="ignore",
        )


def _as_csv(remarks: list[Remark]) -> bytes:
    rows = [
        ("row", "outcome", "why"),
        *((number or "", kind, defused(text)) for number, kind, text in remarks),
    ]
    csv.writer(report := io.StringIO(), quoting=csv.QUOTE_ALL).writerows(rows)
    return report.getvalue().encode("utf-8-sig")
