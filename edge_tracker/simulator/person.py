"""Drawing the simulated person."""

import cv2
import numpy as np

from edge_tracker.frame import Image
from edge_tracker.simulator.body import Body
from edge_tracker.simulator.eye import Eye
from edge_tracker.simulator.head import Head
from edge_tracker.simulator.look import Look
from edge_tracker.simulator.parts import draw_ear, draw_glasses, draw_mouth
from edge_tracker.simulator.pose import Pose, Projection
from edge_tracker.simulator.skin import TEXELS, paint_skin

LENS_BLUR = 0.45  # pixels; it also keeps the texture from shimmering when the face is small
EAR_IN_FRONT = 0.1  # nearness of a side of the head, over which its ear hides the head


class Person:
    """Somebody with one look, who can be drawn in any pose."""

    def __init__(self, look: Look | None = None) -> None:
        self.look = look or Look()
        self._head = Head(self.look.shape)
        self._body = Body(self.look)
        self._texture = paint_skin(self.look, self._head.face)
        self._eyes = [Eye(self.look, self._head.face, side, self._texture) for side in (-1, 1)]

    def draw(self, image: Image, pose: Pose) -> None:
        """Draw over a grey image of any size. Whatever falls outside it is left out."""
        look, project, points = self.look, Projection(pose), self._head.points(pose)
        lids = pose.eyelid, pose.eyelid if pose.right_eyelid is None else pose.right_eyelid
        for eye, lid in zip(self._eyes, lids, strict=True):
            eye.paint(float(lid), float(pose.gaze_x), float(pose.gaze_y))
        texture = np.asarray(cv2.GaussianBlur(self._texture, (0, 0), LENS_BLUR * TEXELS / pose.size), dtype=np.uint8)
        near = [side for side in (-1, 1) if project.nearness(side) > EAR_IN_FRONT]

        self._body.draw(image, project)
        for side in (-1, 1):
            if side not in near:
                draw_ear(image, look, project, side)
        self._head.draw(image, points, project, texture)
        for side in near:
            draw_ear(image, look, project, side)
        if not look.mask:
            draw_mouth(image, points, project)
        if look.glasses or look.sunglasses:
            draw_glasses(image, look, project)
