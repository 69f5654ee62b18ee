from collections import Counter

import numpy as np
import pytest

from edge_tracker.errors import ConfigError
from edge_tracker.mesh.builtin import builtin_mesh
from edge_tracker.mesh.candide import read_candide
from tests.tracking.scene import Scene


@pytest.fixture
def candide(shared):
    return shared / "models" / "candide3.wfm"


@pytest.fixture(params=["builtin", "candide"])
def mesh(request):
    return builtin_mesh() if request.param == "builtin" else read_candide(request.getfixturevalue("candide"))


def test_a_mesh_is_in_the_pictures_axes_and_units(mesh):
    assert mesh.eye_centres(mesh.vertices) == pytest.approx(np.array([[-0.5, 0, 0], [0.5, 0, 0]]), abs=1e-6)
    _, nose_y, nose_z = mesh.vertices[mesh.features.nose_tip]
    assert nose_z < 0 < nose_y
    assert mesh.action_units[0, mesh.features.lower_lip, 1] > 0.3
    assert mesh.action_units[-1, :, 1].min() < -0.1


def test_the_builtin_mesh_is_one_sheet_with_slits_for_eyes_and_mouth():
    mesh = builtin_mesh()
    edges = Counter(frozenset(edge) for a, b, c in mesh.triangles.tolist() for edge in ((a, b), (b, c), (c, a)))
    assert max(edges.values()) == 2
    assert len(mesh.vertices) - len(edges) + len(mesh.triangles) == 1 - 3  # Euler's number of a disc with three holes


def test_candide_works_in_place_of_the_builtin_mesh(candide):
    scene = Scene(f"tracker.mesh={candide}").blinks(2).play(1, yaw=(0, 25)).play(1.5, yaw=25, eyelid=0)
    assert len(scene.watcher.tracker.vertices()) == 113
    assert (len(scene.times("blink")), len(scene.alarms)) == (2, 1)
    assert scene.face.yaw == pytest.approx(25, abs=6)


def test_candide_as_windows_saves_it(candide, tmp_path):
    (tmp_path / "saved.wfm").write_text(candide.read_text("latin-1"), "utf-8-sig", newline="\r\n")
    assert np.array_equal(read_candide(tmp_path / "saved.wfm").vertices, read_candide(candide).vertices)


@pytest.mark.parametrize("text", ["", "some words", "# VERTEX LIST:\n1\n0 0 0\n# FACE LIST:\n1\n0 1 2\n"])
def test_another_file_is_refused_by_name(tmp_path, text):
    (tmp_path / "other.wfm").write_text(text)
    with pytest.raises(ConfigError, match=r"tracker\.mesh: .*other\.wfm is not a Candide-3 file"):
        read_candide(tmp_path / "other.wfm")
