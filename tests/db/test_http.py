import tomllib
from base64 import b64encode

import pytest
from starlette.applications import Starlette
from starlette.middleware import Middleware
from starlette.routing import Mount, WebSocketRoute
from starlette.testclient import TestClient
from starlette.websockets import WebSocketDisconnect

from cli.serve import OPTIONS
from desk.review.people import issue_token, revoke_tokens
from desk.scoring.predicting import Unscored
from desk.storage.loading import find_item
from desk.storage.settings import set_review
from desk.web import routes
from desk.web.access import PERSON_HEADER
from desk.web.gate import Gate
from engine.cases import Post
from tests.desks import add_posts, analysis, judge, picture, score
from tests.servers import ROOT


async def echo(socket):
    await socket.accept()
    async for text in socket.iter_text():
        await socket.send_text(text)


APP = Starlette(
    routes=[Mount("/api", routes.api), WebSocketRoute("/echo", echo)], middleware=[Middleware(Gate)]
)


@pytest.fixture
def client(workspace):
    """Calls the app in this process: no address below is ever dialled."""
    return TestClient(APP, "http://127.0.0.1:8501", client=("127.0.0.1", 50000))


def bearer(token):
    return {"authorization": f"Bearer {token}"}


def test_an_item_is_submitted_judged_and_read_back(client):
    items = [
        {"id": "a/1", "text": "A shark", "image": b64encode(picture(1)).decode()},
        {"claim": "c", "document": "d"},
    ]
    assert [client.post("/api/items", json={"items": items}).json()["new"] for _ in range(2)] == [2, 0]
    first = client.post("/api/next", json={"reviewer": "Ada"}).json()
    assert client.get(f"/api/pictures/{first['pictures']['image']}").content == picture(1)
    verdict = {"id": "a/1", "reviewer": "Ada", "token": "t", "label": "rumor", "next": True}
    assert [client.post("/api/verdicts", json=verdict).json()["next"]["kind"] for _ in range(2)] == [
        "pair",
        "pair",
    ]
    assert [(each["id"], each["label"]) for each in client.get("/api/verdicts").json()] == [("a/1", "rumor")]
    assert client.get("/api/items/a/1").json()["settled"]["reviewer"] == "Ada"
    assert [each["kind"] for each in client.get("/api/items", params={"after": first["key"]}).json()] == [
        "pair"
    ]
    assert "/verdicts" in client.get("/api/openapi.json").json()["paths"]


def test_a_rating_must_be_on_the_scale(client, workspace):
    add_posts(workspace, 1)
    verdict = {"id": "p0", "reviewer": "Ada", "token": "t", "label": "rumor"}
    refused = client.post("/api/verdicts", json=verdict | {"rating": "Flase"})
    assert (refused.status_code, "missing context" in refused.text) == (422, True)
    assert (
        client.post("/api/verdicts", json=verdict | {"rating": "False"}).json()["verdict"]["rating"]
        == "false"
    )


def test_a_cut_picture_is_left_out_with_a_warning_as_in_an_import(client, workspace):
    cut = b64encode(picture(1, "JPEG")[:2000]).decode()
    added = client.post(
        "/api/items", json={"items": [{"id": "a", "text": "x", "image": cut}, {"image": cut}]}
    ).json()
    assert (added["new"], added["warnings"][0][0], added["rejected"][0]["number"]) == (1, 1, 2)
    assert "damaged" in added["warnings"][0][1]
    assert find_item(workspace, "a").case == Post("x", missing_images=1)


def test_a_claim_a_source_and_evidence_are_taken_and_given_back(client):
    client.post("/api/items", json={"items": [{"id": "a", "claim": "c", "document": "One. Two."}]})
    signed, marked = {"id": "a", "reviewer": "Ada"}, [{"start": 5, "end": 9}]
    client.post("/api/claims", json=signed | {"claim": "The claim"})
    client.post("/api/claims", json=signed | {"claimant": "A blog"})
    assert client.post("/api/sources", json=signed | {"text": "Short", "quotes": marked}).status_code == 422
    for _ in range(2):
        client.post("/api/sources", json=signed | {"url": "https://example.org/a", "stance": "refuted"})
    verdict = {"token": "t", "text_label": "refuted", "evidence": marked, "explanation": "Why"}
    client.post("/api/verdicts", json=signed | verdict)
    item = client.get("/api/items/a").json()
    assert (item["claim_reviewed"], item["claimant"], len(item["item_sources"])) == ("The claim", "A blog", 1)
    assert verdict.items() <= client.get("/api/verdicts?search=why").json()[0].items()


def test_score_answers_in_order_and_stores_nothing(client, monkeypatch):
    body = {"items": [{"id": "a", "text": "x"}, {"id": "b", "text": "y"}]}
    monkeypatch.setattr(
        routes, "predict_in_turns", lambda *_: [analysis(0.8), Unscored("Damaged", lasting=True)]
    )
    good, bad = client.post("/api/score", json=body).json()
    assert (good["id"], good["rumor_probability"], bad) == ("a", 0.8, {"id": "b", "error": "Damaged"})
    assert client.get("/api/items").json() == []
    monkeypatch.setattr(routes, "predict_in_turns", lambda *_: [Unscored("No model", lasting=False)] * 2)
    assert client.post("/api/score", json=body).status_code == 503


@pytest.mark.parametrize(
    ("path", "body", "status"),
    [
        ("items", '{"items": [{"text": "a", "claim": "b"}]}', 422),
        ("items", '{"items": [{"txet": "a"}]}', 422),
        ("items", '{"items": [{"text": "a", "image": "photo.jpg"}]}', 422),
        ("items", '{"items": [{"text": "\\ud83d"}]}', 422),
        pytest.param("items", "[" * 100_000, 400, id="nested"),
        ("next", "{}", 422),
        ("verdicts", '{"id": "gone", "reviewer": "A", "token": "t", "label": "rumor"}', 404),
        ("verdicts", '{"id": "p0", "reviewer": "A", "token": "t", "text_label": "refuted"}', 422),
        (
            "verdicts",
            '{"id": "p0", "reviewer": "A", "token": "t", "label": "rumor", "sources": ["javascript:x"]}',
            422,
        ),
    ],
)
def test_bad_input_is_refused(workspace, client, path, body, status):
    add_posts(workspace, 1)
    assert (
        client.post(f"/api/{path}", content=body, headers={"content-type": "application/json"}).status_code
        == status
    )


def test_limits_on_size_and_rate_hold(client, monkeypatch):
    assert (
        client.post(
            "/api/items", content=b"{}", headers={"content-length": str(routes.MAX_BODY + 1)}
        ).status_code
        == 413
    )
    monkeypatch.setattr(routes, "MAX_REQUESTS_PER_MINUTE", 0)
    assert client.get("/api/items").status_code == 429


def test_blind_review_holds_over_http(workspace, client):
    add_posts(workspace, 1)
    score(workspace, 0.9)
    set_review(workspace, "batch", 2, blind=True)
    judge(workspace, "p0", "Ada")
    client.headers.update(bearer(issue_token(workspace, "Ben", "reviewer")))
    shown = client.post("/api/next", json={"reviewer": "Ada"}).json()
    assert (shown["analysis"], shown["settled"], shown["verdicts"], client.get("/api/verdicts").json()) == (
        None,
        None,
        [],
        [],
    )
    saved = client.post(
        "/api/verdicts", json={"id": "p0", "token": "t", "label": "rumor", "reviewer": "Ada"}
    ).json()
    assert (saved["verdict"]["reviewer"], saved["verdict"]["blind"]) == ("Ben", True)
    assert len(client.get("/api/items/p0").json()["verdicts"]) == 2


@pytest.mark.parametrize(
    "headers", [{"host": "desk.example"}, {"x-forwarded-for": "127.0.0.1"}, {"forwarded": "proto=https"}]
)
def test_a_request_through_a_proxy_or_under_another_name_must_sign_in(client, headers):
    assert client.get("/api/items").status_code == 200
    claimed = {PERSON_HEADER: '{"name": null, "role": "admin"}'}
    assert client.get("/api/items", headers=headers | claimed).status_code == 401


def test_a_request_from_another_machine_must_sign_in(workspace):
    client = TestClient(APP, "http://127.0.0.1:8501", client=("192.0.2.7", 50000))
    assert client.get("/api/items").status_code == 401
    assert (
        client.get("/api/items", headers=bearer(issue_token(workspace, "Ada", "reviewer"))).status_code == 200
    )


def test_another_sites_page_is_refused(client):
    foreign = {"origin": "http://localhost:9999"}
    assert client.post("/api/next", json={"reviewer": "Ada"}, headers=foreign).status_code == 403
    with (
        pytest.raises(WebSocketDisconnect),
        client.websocket_connect("ws://127.0.0.1:8501/echo", headers=foreign),
    ):
        pass


def test_revoking_closes_an_open_websocket_and_does_not_open_the_desk(workspace, client):
    headers = bearer(issue_token(workspace, "Ada", "admin"))
    with client.websocket_connect("ws://127.0.0.1:8501/echo", headers=dict(headers)) as socket:
        socket.send_text("before")
        assert socket.receive_text() == "before"
        revoke_tokens(workspace, "Ada")
        socket.send_text("after")
        with pytest.raises(WebSocketDisconnect):
            socket.receive_text()
    assert [client.get("/api/items", headers=each).status_code for each in (headers, {})] == [401, 401]


def test_signing_out_closes_the_browsers_other_windows_and_no_other_browser(workspace, client):
    token, elsewhere = issue_token(workspace, "Ada", "admin"), TestClient(APP, "http://127.0.0.1:8501")
    for browser in (client, elsewhere):
        browser.post("/sign-in", data={"token": token}, follow_redirects=False)
    assert token not in client.cookies.values()
    with client.websocket_connect("ws://127.0.0.1:8501/echo") as socket:
        socket.send_text("before")
        assert socket.receive_text() == "before"
        client.get("/sign-out", follow_redirects=False)
        socket.send_text("after")
        with pytest.raises(WebSocketDisconnect):
            socket.receive_text()
    assert [each.get("/api/items").status_code for each in (client, elsewhere)] == [401, 200]


def test_blind_review_hides_a_files_columns_on_every_route(workspace, client):
    columns = {"label_name": "rumor", "veracity": "false", "author": "quay"}
    client.post(
        "/api/items", json={"batch": "b", "items": [{"id": "a", "text": "Shark", "columns": columns}]}
    )
    set_review(workspace, "b", 1, True, ["author"])
    taken = client.post("/api/next", json={"reviewer": "Ada"}).json()
    for shown in (taken, client.get("/api/items/a").json(), *client.get("/api/items").json()):
        assert shown["columns"] == {"author": "quay"}


def test_an_admin_can_adjudicate_over_http_and_a_reviewer_cannot(workspace, client):
    add_posts(workspace, 1)
    judge(workspace, "p0", "Ada")
    judge(workspace, "p0", "Ben", "non-rumor")
    body = {"id": "p0", "token": "t", "label": "rumor", "adjudicate": True}
    callers = [bearer(issue_token(workspace, "Cy", role)) for role in ("reviewer", "admin")]
    assert [client.post("/api/verdicts", json=body, headers=each).status_code for each in callers] == [
        403,
        200,
    ]
    assert client.get("/api/items/p0", headers=callers[0]).json()["settled"]["adjudicated"]


def test_behind_tls_the_cookie_is_secure_and_hidden_from_scripts(workspace, client):
    headers = {"host": "desk.example", "origin": "https://desk.example"}
    token = issue_token(workspace, "Ada", "reviewer")
    cookie = client.post("/sign-in", data={"token": token}, headers=headers, follow_redirects=False).headers[
        "set-cookie"
    ]
    assert "Secure" in cookie and "HttpOnly" in cookie


def test_the_command_and_streamlit_run_have_the_same_options():
    def flat(table, prefix=""):
        for name, value in table.items():
            yield from (
                flat(value, f"{prefix}{name}.") if isinstance(value, dict) else [(prefix + name, value)]
            )

    assert dict(flat(tomllib.loads((ROOT / ".streamlit/config.toml").read_text()))) == OPTIONS
    assert (OPTIONS["server.address"], OPTIONS["browser.gatherUsageStats"]) == ("127.0.0.1", False)
