from support import write

write(
    "smoke.py",
    """\
import httpx

client = httpx.Client(transport=httpx.MockTransport(lambda request: httpx.Response(200, content=iter([b"a", b"b"]))))
assert client.get("http://example.invalid/").text == "ab"
print("ok")
""",
)
