"""A video from footage and saved tracks."""

from collections.abc import Sequence
from contextlib import ExitStack
from itertools import pairwise
from pathlib import Path

from followspot.errors import InputError
from followspot.jobs.replay import Place, Tracked, check_range, replay
from followspot.jobs.span import Span, When
from followspot.outputs.blurring import Blur
from followspot.outputs.camera import Camera, view_size
from followspot.outputs.claims import check_outputs, claimed
from followspot.outputs.drawing import Captions, Trails
from followspot.outputs.edits import Painter
from followspot.outputs.video_writer import check_video_name
from followspot.outputs.videos import CroppedVideo, FollowingVideo, RenderedVideo, crop_paths
from followspot.tracks.doubts import listing, place
from followspot.tracks.rows import Stamp
from followspot.tracks.tracks import Tracks

TRAIL = 2.0  # seconds


def render(
    video: Place,
    tracks: Tracks | Place,
    out: Place,
    *,
    blur: bool = False,
    follow: str | None = None,
    zoom: float = 1,
    crop: bool = False,
    trail: bool | float = False,
    targets: Sequence[int | str] | None = None,
    start: When = None,
    end: When = None,
    fps: float | None = None,
) -> list[str]:
    """What `followspot render` does. It gives the lines that the command prints."""
    check_video_name(out := Path(out))
    check_range("zoom", zoom, 1, 100)
    check_range("trail", trail, 0, 3600)
    if follow and crop:
        raise InputError("choose either --follow or --crop")
    if zoom != 1 and not follow:
        raise InputError("--zoom needs --follow")
    tracked = Tracked.open("render", video, tracks, fps, targets)
    footage, size, tracks, inputs = tracked
    numbers = Span.of(start, end).numbers(footage)
    crops = crop_paths(out, list(tracks)) if crop else {}
    paths = list(crops.values()) or [out]
    check_outputs(paths, inputs)
    camera = follow and Camera(tracks, size, view_size(follow, size, zoom), float(footage.rate))
    covers: list[Painter] = [Blur(tracks)] if blur else []

    def painters() -> list[Painter]:
        trails = [Trails(TRAIL if trail is True else trail)] if trail else []
        captions = [] if blur or follow or crop else [Captions(tracks.names, len(tracks) > 1)]
        return [*covers, *trails, *captions]

    with ExitStack() as stack:
        for path in paths:
            stack.enter_context(claimed(path))
        videos: list[RenderedVideo] = [
            stack.enter_context(CroppedVideo(path, footage, painters(), target))
            for target, path in crops.items()
        ]
        if camera:
            videos.append(stack.enter_context(FollowingVideo(out, footage, painters(), camera)))
        elif not crop:
            videos.append(stack.enter_context(RenderedVideo(out, footage, painters())))
        replay(footage, tracks, numbers, videos)
    warnings = _frames_to_check(tracked, numbers) if blur else []
    return [*footage.notes, *warnings, f"Wrote {', '.join(map(str, paths))}"]


def _frames_to_check(tracked: Tracked, numbers: range) -> list[str]:
    footage, _, tracks, _ = tracked
    shown = Tracks({target: track.within(numbers) for target, track in tracks.items()})
    guessed, bare = listing(shown.doubts(), tracks.names), list[str]()
    for target, track in tracks.items():
        for before, after in pairwise([-1, *track.frames.tolist(), footage.length or 0]):
            if gap := range(max(before + 1, numbers.start), min(after, numbers.stop)):
                first, last = (Stamp(n, footage.time_of(n)) for n in (gap[0], gap[-1]))
                lines = bare if before < 0 or after == footage.length else guessed
                lines.append(f"  {place(target, track.name, first, last)}: no rows")
    return [
        *(["Check these frames, where a wider area is covered:", *guessed] if guessed else []),
        *(["Check these frames, where the target is NOT covered:", *bare] if bare else []),
    ] or ["No frame is doubtful."]
