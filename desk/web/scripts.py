"""The script that draws graph paths. A page fetches it once, where inline it would come with every item."""

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route


def _network(request: Request) -> Response:
    from explain.network import network_script

    return Response(f"{network_script()}\nexport {{ drawNetwork }};", media_type="text/javascript")


NETWORK = Route("/network.js", _network)
