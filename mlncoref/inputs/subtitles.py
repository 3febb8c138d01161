"""The spoken text of SRT and WebVTT, with sentences running across cues."""

import html
import io
import re
from collections.abc import Iterator
from typing import Any

from mlncoref.errors import warn
from mlncoref.inputs.masks import BREAK, HIDDEN, gaps, masked
from mlncoref.inputs.speakers import Turn
from mlncoref.inputs.wrapping import is_closed

_SRT = re.compile(r"^[ \t]*\d+\s*\n(?= *\d+:\d+:\d+[,.]\d+ *-->)", re.MULTILINE)
_VTT = re.compile(r"\s*(?=WEBVTT\b)")
_TAG = re.compile(r"<rt>[^<]*|</?[\w:.][^<>\n]{0,200}>|\{\\[^{}\n]{0,200}\}|[♪♫]|&#?\w{2,8};")
_VOICE = re.compile(r"<v[.\w]* +([^<>]+)>")
_SOUND = re.compile(r"\[.*\]|\(.*\)|\*.*\*")
_DASH = re.compile(rf"[\s{HIDDEN}]*(?:[-–—]|>>)")
_RUNS_ON = re.compile(rf"(?:\.\.\.|…)[\s{HIDDEN}]*(?:\.\.\.|…)(?=[\s{HIDDEN}]*\w)")
_PAUSE = 2  # seconds after a sentence that end a paragraph; any words end one after thrice that


def are_subtitles(text: str) -> bool:
    return "-->" in text[:20_000] and bool(_VTT.match(text) or _srt_start(text))


def spoken(text: str) -> str:
    """Only what is said. A dash, another voice or a pause begins a paragraph."""
    plain = _TAG.sub(_untagged, text)
    shown = masked(plain, gaps((line[:3] for line in _lines(text, plain)), len(text)))
    return _RUNS_ON.sub(lambda found: " ".ljust(len(found[0]), HIDDEN), shown)


def voices(text: str) -> tuple[Turn, ...]:
    """Who speaks, where WebVTT says so."""
    lines = _lines(text, _TAG.sub(_untagged, text)) if _VOICE.search(text) else ()
    return tuple(Turn(start, end, voice) for start, end, _, voice in lines if voice)


def _srt_start(text: str) -> re.Match[str] | None:
    return _SRT.search(text[:300].replace("\r", "\n"))


def _untagged(tag: re.Match[str]) -> str:
    return (html.unescape(tag[0]) if tag[0][0] == "&" else "").rjust(len(tag[0]), HIDDEN)


def _cues(text: str) -> list[Any]:
    import webvtt

    start = _VTT.match(text) or _srt_start(text)
    assert start
    lines = map(str.strip, io.StringIO(text[start.start() :].lstrip(), newline=None))
    try:
        kind = "vtt" if start.re is _VTT else "srt"
        cues: list[Any] = webvtt.from_buffer(io.StringIO("\n".join(lines)), format=kind).captions
    except (webvtt.errors.MalformedFileError, webvtt.errors.MalformedCaptionError):
        cues = []
    if (lost := len(re.findall(r"\d *--> *\d.*\r?\n *\S", text)) - len(cues)) > 0:
        warn(f"The time codes of {lost} cue(s) are faulty, so their text was left out.")
    return cues


def _lines(text: str, plain: str) -> Iterator[tuple[int, int, str, str]]:
    """Each line of speech: its place, what stands before it, and its voice."""
    done, ended, last, last_voice = 0, 0, "", ""
    for cue in _cues(text):
        done, voice = max(done, text.find("-->", done)), ""
        pause = cue.start_in_seconds - ended
        for number, line in enumerate(cue.lines):
            found = re.compile(r"[\r\n]").search(text, done) if not number else None
            if (start := text.find(line.strip(), found.end() if found else done)) < 0:
                continue
            done = start + len(line.strip())
            voice = named[1].strip() if (named := _VOICE.search(line)) else voice
            dash = _DASH.match(plain, start, done)
            start = dash.end() if dash else start
            words = plain[start:done].replace(HIDDEN, "").strip()
            rolled = words == last and not is_closed(words)  # automatic captions repeat a line
            if not words or rolled or _SOUND.fullmatch(words):
                continue
            rests = not number and pause >= _PAUSE * (1 if is_closed(last) else 3)
            apart = dash or voice != last_voice or (rests and not words[0].islower())
            yield start, done, BREAK if apart else "\n" if last.endswith("-") else " ", voice
            last, last_voice, ended = words, voice, cue.end_in_seconds
