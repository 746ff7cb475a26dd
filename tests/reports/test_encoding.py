"""Bytes become the text that was saved, or are refused."""

import pytest

from kemrank.reports.read.encoding import decode

UNICODE = ["utf-8", "utf-8-sig", *(f"utf-{n}{end}" for n in (16, 32) for end in ("", "-le", "-be"))]
ACCENTS = bytes(range(128, 256)).decode("cp1252", "ignore")


@pytest.mark.parametrize("encoding", [*UNICODE, "cp1252"])
def test_a_short_file_with_one_accent_reads_back(encoding):
    for text in (f"name\nZo{char}{end}" for char in ACCENTS for end in ("", "\n", "\x1b[0m\x1a")):
        assert decode(text.encode(encoding), "a", windows=True) == text


def test_a_code_page_is_taken_only_where_allowed_and_never_silently(caplog):
    data = "name\nŁódź\n".encode("cp1250")
    with pytest.raises(UnicodeError, match=r"^line 2 is not UTF-8"):
        decode(data, "a.json")
    decode("Łódź".encode(), "a.csv", windows=True)
    assert not caplog.messages
    decode(data, "a.csv", windows=True)
    assert caplog.messages == ["warning: 'a.csv' is not UTF-8, so it was read as Windows-1252."]


@pytest.mark.parametrize(
    ("data", "windows", "cause"),
    [
        ("".encode("utf-16"), True, "empty"),
        ("".encode("utf-8-sig"), True, "empty"),
        (b"a,b\n1\0,2", True, "not text"),
        ("機械\u3000A".encode("shift-jis"), True, "line 1 is not UTF-8"),
        ('{"Zoë'.encode()[:-1], False, "truncated"),
        ('{"Zoë'.encode("utf-16")[:-1], False, "truncated"),
    ],
)
def test_what_is_no_text_is_refused(caplog, data, windows, cause):
    with pytest.raises(UnicodeError, match=cause):
        decode(data, "a", windows=windows)
    assert not caplog.messages
