"""Chips of simulated people, whose labels are exact and whose poses and skin tones reach past those of the clips.

usage: python -m training.simulated OUT
"""

import sys
from dataclasses import replace
from pathlib import Path

import numpy as np

from edge_tracker.kernels.crops import EYE_GAIN, FACE_DROP
from edge_tracker.mesh.builtin import builtin_mesh, vertex
from edge_tracker.mesh.model import ACTIONS, ORDINARY_LID
from edge_tracker.simulator import Look, Person, Pose, background
from training.chips import SCALE, SIDE, Sample, depth_map, save
from training.labels import LABEL, ORDINARY_GAP, SURELY_OPEN, SURELY_SHUT, aperture

PEOPLE, POSES = 400, 10
MESH = builtin_mesh()


def random_pose(rng: np.random.Generator) -> Pose:
    lid = rng.choice([0, rng.uniform(0, ORDINARY_LID), rng.uniform(0.7, 1)], p=[0.25, 0.3, 0.45])
    actions = {name: rng.random() * (rng.random() < 0.25) for name in ACTIONS[:-1]}
    return Pose(
        pitch=rng.triangular(-35, 0, 45),
        yaw=rng.triangular(-65, 0, 65),
        x=(SIDE - 1) / 2,
        y=(SIDE - 1) / 2 - FACE_DROP * SCALE,
        size=SCALE,
        eyelid=lid,
        gaze_x=rng.triangular(-1, 0, 1),
        gaze_y=rng.triangular(-1, 0, 1),
        **actions,
    )


def sample(person: Person, pose: Pose, room: np.ndarray) -> Sample:
    chip = room.copy()
    person.draw(chip, pose)
    face = MESH.deformed(np.array(person.look.shape), np.array([getattr(pose, name) for name in ACTIONS]))
    turned = face @ pose.rotation().T
    seam = [vertex("upper_seam"), vertex("lower_seam")]
    label = np.zeros(1, LABEL)[0]
    label["yaw"], label["pitch"] = np.radians([pose.yaw, pose.pitch])
    label["mouth_open"], label["seam"] = np.linalg.norm(face[seam[1]] - face[seam[0]]), turned[seam, :2].mean(0)
    label["brow_y"], label["nose_y"] = face[vertex("brow", 1), 1], face[vertex("nose_tip"), 1]
    label["mouth_x"], label["mouth_y"] = face[vertex("mouth_corner", 1), :2]
    label["gaze"], label["lids"], label["lips"] = np.radians(pose.eye_angles()) / EYE_GAIN, np.nan, np.nan
    label["yawn"] = 1 if pose.jaw_drop > 0.7 else 0 if pose.jaw_drop < 0.35 else np.nan
    openness = pose.eyelid / ORDINARY_LID
    label["shut"] = np.clip((SURELY_OPEN - openness) / (SURELY_OPEN - SURELY_SHUT), 0, 1)
    label["aperture"] = max(openness * aperture(ORDINARY_GAP * person.look.aperture), SURELY_OPEN)
    label["person"], label["sunglasses"], label["masked"] = "simulated", person.look.sunglasses, person.look.mask
    return chip, depth_map(turned[:, :2] * SCALE + (pose.x, pose.y), turned[:, 2]), label


def main(out: Path) -> None:
    rng = np.random.default_rng(0)
    faces = []
    for index in range(PEOPLE):
        look = replace(Look.random(rng), sunglasses=rng.random() < 0.05, mask=rng.random() < 0.08)
        person, room = Person(look), background(SIDE, SIDE, index)
        faces += [sample(person, random_pose(rng), room) for _ in range(POSES)]
    save(faces, out, "simulated")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
