from support import replace


def before(module: str, anchor: str, new: str) -> None:
    replace(f"httpx/{module}.py", anchor, new + anchor)


for module in ["__init__", "_exceptions"]:
    before(module, '    "TooManyRedirects",\n', '    "ResponseTooLarge",\n')
before("_exceptions", "    + TooManyRedirects\n", "    + ResponseTooLarge\n")
before("_exceptions", "class TooManyRedirects", "class ResponseTooLarge(RequestError):\n    limit: int\n")

documented = "    * **max_response_size** - *(optional)* The most bytes of a decoded body.\n"
before("_api", "    * **trust_env**", documented)
before("_api", "    trust_env: bool = True,\n", "    max_response_size: int | None = None,\n")
before("_api", "        trust_env=trust_env,\n", "        max_response_size=max_response_size,\n")
before("_client", "    * **max_redirects**", documented)
before("_client", "        max_redirects: int =", "        max_response_size: int | None = None,\n")
before("_client", "            max_redirects=max_redirects,\n", "            max_response_size=max_response_size,\n")
before(
    "_client",
    "        self.max_redirects = max_redirects\n",
    """\
        if max_response_size is not None and max_response_size < 0:
            raise ValueError("max_response_size must not be negative")
        self.max_response_size = max_response_size
""",
)
before("_client", "        response.default_encoding =", "        response._limit = self.max_response_size\n")

before("_models", "    StreamClosed,\n", "    ResponseTooLarge,\n")
replace("httpx/_models.py", "class Response:\n", "class Response:\n    _limit = None\n    _size = 0\n")
for loop, close in [("self.iter_raw():\n", "self.close()"), ("self.aiter_raw():\n", "await self.aclose()")]:
    anchor = f"{loop}                    decoded = decoder.decode(raw_bytes)\n"
    counted = f"""\
                    self._size += len(decoded)
                    if self._limit is not None and self._size > self._limit:
                        {close}
                        error = ResponseTooLarge("The response is too large.")
                        error.limit = self._limit
                        raise error
"""
    replace("httpx/_models.py", anchor, anchor + counted)
