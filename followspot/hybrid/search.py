"""Looking beyond the first view: for a lost target, and for objects that could pass for it."""

from followspot.hybrid.hunches import Hunches
from followspot.hybrid.scan import STEP, ZOOMS, Scan
from followspot.hybrid.sight import Sight
from followspot.motion.path import Path
from followspot.tracking.frames import Image
from followspot.tracking.target import Target

CORNERS = (-1 - 1j, 1 - 1j, -1 + 1j, 1 + 1j)
FEW_TILES = 8  # a scan covers so few soon enough without hunches


class Search:
    """Each method adds a bounded number of views, whatever the size of the frame."""

    def __init__(self, frame: Image, target: Target) -> None:
        self.target = target
        self.scan = Scan(target.frame_size, target.search_side, 0)
        self.hunches = Hunches(frame, target)
        self.patrols = self.last_patrol = 0

    @property
    def has_hunches(self) -> bool:
        return len(self.scan.centres) > FEW_TILES

    def remember(self, frame: Image) -> None:
        """The target's box is right in this frame."""
        self.hunches = Hunches(frame, self.target)

    def restart(self, time: int) -> None:
        """The target could now be in any tile, however lately that was seen."""
        self.scan = Scan(self.target.frame_size, self.target.search_side, time)

    def look_around(self, sight: Sight, place: complex) -> None:
        """Four views that meet at `place`, for a target that has just outrun the first."""
        reach = STEP / 2 * self.target.search_side / ZOOMS[0]
        for corner in CORNERS:
            if self._is_worth_a_view(place + reach * corner + sight.offset, reach):
                sight.look_at(place + reach * corner, ZOOMS[0])

    def scan_on(self, sight: Sight, path: Path, time: int) -> None:
        if not self.scan.suits(self.target.search_side):
            self.restart(time)
        if view := self.scan.next_view(path.predict(time) + sight.offset, path.spread(time), time):
            centre, zoom = view
            sight.look_at(centre - sight.offset, zoom)

    def try_hunch(self, sight: Sight, path: Path, time: int, known: list[complex]) -> None:
        """Views a place that resembles the target, other than the `known` places."""
        if self.has_hunches:
            near, known = path.predict(time) + sight.offset, [at + sight.offset for at in known]
            centre = self.hunches.next_place(sight.frame, near, path.spread(time), time, known)
            if not sight.shows(centre - sight.offset):
                sight.look_at(centre - sight.offset, narrow=True)

    def patrol(self, sight: Sight, path: Path, time: int, known: list[complex]) -> None:
        """One view, to find look-alikes while the target is in sight."""
        self.patrols += 1
        if self.patrols % 2 and self.has_hunches:
            self.try_hunch(sight, path, time, [path.predict(time), *known])
        else:
            self.scan_on(sight, path, time)
        self.last_patrol = time

    def _is_worth_a_view(self, centre: complex, reach: float) -> bool:
        width, height = self.target.frame_size.tolist()
        margin = reach / 4
        return -margin < centre.real < width + margin and -margin < centre.imag < height + margin
