"""The XML that CVAT calls "CVAT for video 1.1"."""

from collections.abc import Iterator
from xml.sax.saxutils import escape, quoteattr

from followspot.outputs.labels import Classes, Size, labelled
from followspot.tracks.tracks import Tracks

HEAD = """<?xml version="1.0" encoding="utf-8"?>
<annotations>
  <version>1.1</version>
  <meta>
    <task>
      <size>{length}</size>
      <mode>interpolation</mode>
      <start_frame>0</start_frame>
      <stop_frame>{last}</stop_frame>
      <labels>
{labels}      </labels>
      <original_size><width>{size[0]}</width><height>{size[1]}</height></original_size>
    </task>
  </meta>
"""
LABEL = "        <label><name>{}</name><attributes/></label>\n"


def cvat_lines(tracks: Tracks, size: Size, length: int) -> Iterator[str]:
    classes = Classes.of(tracks, tracks.names)
    labels = "".join(LABEL.format(escape(name)) for name in classes.names)
    yield HEAD.format(length=length, last=length - 1, labels=labels, size=size)
    for target, track in tracks.items():
        if not (pieces := labelled(track, size).pieces()):
            continue
        label = quoteattr(classes.names[classes.numbers[target]])
        yield f'  <track id="{target}" label={label} source="semi-auto">\n'
        for piece in pieces:
            frames, boxes = piece.frames.tolist(), piece.boxes.tolist()
            yield from map(_box, frames, boxes)
            if frames[-1] + 1 < length:  # or CVAT would carry the box on
                yield _box(frames[-1] + 1, boxes[-1], outside=True)
        yield "  </track>\n"
    yield "</annotations>\n"


def _box(frame: int, box: list[float], outside: bool = False) -> str:
    x, y, w, h = box
    return (
        f'    <box frame="{frame}" keyframe="1" outside="{outside:d}" occluded="0" '
        f'xtl="{x:.2f}" ytl="{y:.2f}" xbr="{x + w:.2f}" ybr="{y + h:.2f}" z_order="0"/>\n'
    )
