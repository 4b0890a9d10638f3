"""A TraX server, which is how the VOT toolkit talks to a tracker."""

from pathlib import Path
from typing import Any

import numpy as np

from followspot.boxes import Box
from followspot.errors import InputError
from followspot.footage.images import read_image
from followspot.tracking.tracker import Tracker


def serve(tracker: Tracker) -> None:
    """Answers the toolkit until it quits."""
    try:
        import trax
    except ImportError:
        raise InputError("the VOT toolkit needs TraX: pip install vot-trax") from None
    regions = [trax.Region.RECTANGLE, trax.Region.POLYGON]
    server = trax.Server(regions, [trax.Image.PATH], tracker_name="followspot")
    with server:
        while (request := server.wait()).type != trax.TraxStatus.QUIT:
            frame = read_image(Path(request.image[trax.ImageChannel.COLOR].path()))
            if request.type == trax.TraxStatus.INITIALIZE:
                region = request.objects[0][0]
                rotated = region.type == trax.Region.POLYGON
                box = Box.for_polygon(np.array(list(region))) if rotated else region.bounds()
                estimate = tracker.init(frame, box)
            else:
                estimate = tracker.update(frame)
            properties: dict[str, Any] = {"confidence": estimate.score}
            server.status([(trax.Rectangle.create(*estimate.box), properties)])
