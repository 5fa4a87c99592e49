import asyncio
import functools
import gzip
from collections.abc import AsyncIterator, Callable, Iterator

import httpx

URL = "http://example.invalid/"


class Body(httpx.SyncByteStream, httpx.AsyncByteStream):
    fetched, closed = 0, False

    def __iter__(self) -> Iterator[bytes]:
        for _ in range(10):
            self.fetched += 1
            yield b"123456789\n"

    async def __aiter__(self) -> AsyncIterator[bytes]:
        for chunk in self:
            yield chunk

    def close(self) -> None:
        self.closed = True

    async def aclose(self) -> None:
        self.close()


def serving(body: httpx.SyncByteStream, **headers: str) -> httpx.MockTransport:
    return httpx.MockTransport(lambda _: httpx.Response(200, stream=body, headers=headers))


def is_stopped(fetch: Callable[[httpx.MockTransport], object]) -> bool:
    body = Body()
    try:
        fetch(serving(body))
    except httpx.ResponseTooLarge as error:
        assert isinstance(error, httpx.RequestError)
        return (error.limit, error.request.url, body.fetched, body.closed) == (25, URL, 3, True)
    return False


def streamed(method: str, transport: httpx.MockTransport) -> int:
    with httpx.Client(transport=transport, max_response_size=25).stream("GET", URL) as response:
        return len(list(getattr(response, method)()))


def top_level(name: str, transport: httpx.MockTransport) -> None:
    httpx._api.Client = functools.partial(httpx.Client, transport=transport)
    result = getattr(httpx, name)(*["GET"] * (name in ("request", "stream")), URL, max_response_size=25)
    if name == "stream":
        with result as response:
            response.read()


assert is_stopped(lambda transport: httpx.Client(transport=transport, max_response_size=25).get(URL))
assert is_stopped(lambda transport: asyncio.run(httpx.AsyncClient(transport=transport, max_response_size=25).get(URL)))
for method in ["iter_bytes", "iter_text", "iter_lines"]:
    assert is_stopped(functools.partial(streamed, method)), method
assert streamed("iter_raw", serving(Body())) == 10
for name in ["request", "stream", "get", "options", "head", "post", "put", "patch", "delete"]:
    assert is_stopped(functools.partial(top_level, name)), name
assert len(httpx.Client(transport=serving(Body()), max_response_size=100).get(URL).content) == 100

bomb = serving(httpx.ByteStream(gzip.compress(bytes(10_000))), **{"content-encoding": "gzip"})
for attempt, expected in [
    (lambda: httpx.Client(transport=bomb, max_response_size=1_000).get(URL), httpx.ResponseTooLarge),
    (lambda: httpx.Client(transport=serving(Body()), max_response_size=0).get(URL), httpx.ResponseTooLarge),
    (lambda: httpx.AsyncClient(transport=bomb, max_response_size=-1), ValueError),
]:
    try:
        attempt()
    except expected:
        continue
    raise AssertionError(f"no {expected}")

assert httpx.Client(transport=bomb).max_response_size is None
assert "ResponseTooLarge" in httpx.__all__
assert "ResponseTooLarge" in httpx._exceptions.__doc__
assert all("max_response_size" in each.__doc__ for each in [httpx.Client, httpx.AsyncClient, httpx.request])
