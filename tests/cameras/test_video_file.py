"""Video as people record it."""

import os
import subprocess
import sys
from pathlib import Path

import cv2
import numpy as np
import pytest

from edge_tracker.cameras.video_file import VideoFile
from edge_tracker.errors import CameraError

INTERVAL = 1001 / 30000


def frames(path, *options):
    with VideoFile(path, *options) as video:
        return list(video)


def likeness(one, other):
    return np.corrcoef(one.ravel(), other.ravel())[0, 1]


def test_a_real_video_gives_every_frame_as_luma_timed_from_zero(carphone):
    with VideoFile(carphone, 0) as video:
        assert (video.frame_count, video.fps) == (120, pytest.approx(1 / INTERVAL))
        images, times = zip(*video, strict=True)
    assert times == pytest.approx([n * INTERVAL for n in range(120)])
    assert {(image.shape, image.dtype.name) for image in images} == {((144, 176), "uint8")}
    assert not np.shares_memory(images[0], images[1])


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("très tard: 100%.mp4", ""),
        (os.fsdecode(b"tr\xe8s tard.mp4"), ""),
        ("titled.mkv", os.fsdecode(b"-metadata title=tr\xe8s -metadata:s:v title=tr\xe8s")),
        ("interlaced.mp4", "-flags +ildct+ilme"),
        ("interlaced.mpg", "-c:v mpeg2video -flags +ildct+ilme"),
        ("raw.y4m", "-vf setsar=1"),
        ("raw-ten-bit.y4m", "-pix_fmt yuv420p10le -strict -1"),
        ("bottom-up.avi", "-c:v rawvideo -pix_fmt bgr24"),
        ("ten-bit.mp4", "-pix_fmt yuv420p10le"),
        ("grey.mkv", "-pix_fmt gray -c:v ffv1"),
        ("rgb.mov", "-c:v png"),
        ("packed.avi", "-c:v rawvideo -pix_fmt yuyv422"),
        ("webcam.avi", "-c:v mjpeg -pix_fmt yuvj422p"),
        ("late-stamps.avi", "-c:v libx264"),
        ("dashcam.ts", "-c:v libx264"),
        ("browser.webm", "-c:v libvpx -live 1"),
        ("fragments.mp4", "-movflags frag_keyframe+empty_moov"),
    ],
)
def test_every_format_gives_the_same_pictures_and_times(convert, carphone, capfd, name, options):
    path = convert(name, options)
    capfd.readouterr()
    read = frames(path)
    assert [frame.t for frame in read] == pytest.approx([n * INTERVAL for n in range(30)], abs=0.002)
    assert likeness(read[20].image, frames(carphone)[20].image) > 0.98
    assert capfd.readouterr().err == ""


@pytest.mark.parametrize(
    ("name", "options", "shape"),
    [
        ("wide-pixels.mp4", "-vf scale=88:144,setsar=2", (144, 176)),
        ("tall-pixels.mkv", "-vf scale=176:72,setsar=1/2", (144, 176)),
        ("wide-pixels.y4m", "-vf scale=88:144,setsar=2", (144, 176)),
        ("camcorder.dv", "-target ntsc-dv -aspect 4:3", (540, 720)),
    ],
)
def test_pixels_are_made_square(convert, carphone, name, options, shape):
    image = frames(convert(name, options))[20].image
    assert image.shape == shape
    assert likeness(cv2.resize(image, (176, 144)), frames(carphone)[20].image) > 0.97


def test_hd_video_gives_the_same_luma_as_a_camera_would(convert):
    red = ("-f", "lavfi", "-i", "color=red:d=0.1")
    usual, hd = (
        convert("a.mp4", source=red),
        convert("b.mp4", "-vf scale=out_color_matrix=bt709 -colorspace bt709", red),
    )
    assert frames(hd)[0].image.mean() == pytest.approx(frames(usual)[0].image.mean(), abs=2)


def test_fields_that_differ_are_not_combed(convert):
    image = frames(convert("a.mp4", "-vf scroll=h=0.03,interlace=lowpass=0 -flags +ildct+ilme"))[5].image.astype(int)
    assert np.abs(image[1:] - image[:-1]).mean() < np.abs(image[2:] - image[:-2]).mean()


@pytest.mark.parametrize("pixels", ["yuv420p", "yuv422p", "yuv444p", "gray"])
def test_raw_video_is_read_in_place_exactly_as_ffmpeg_decodes_it(convert, pixels):
    raw = convert("a.y4m", f"-vf scale=641:481,setsar=1 -pix_fmt {pixels}")
    read, decoded = frames(raw), frames(convert("a.nut", "-c copy", ("-i", raw)))
    assert [frame.t for frame in read] == pytest.approx([frame.t for frame in decoded])
    assert all(np.array_equal(one.image, other.image) for one, other in zip(read, decoded, strict=True))
    program = "import sys, edge_tracker.cameras.live as live; list(live.VideoFile(sys.argv[1])); print(*sys.modules)"
    assert "av" not in subprocess.check_output([sys.executable, "-c", program, raw], text=True).split()


@pytest.mark.parametrize("name", ["a.mp4", "a.mkv", "a.avi", "a.webm"])
def test_sound_that_outlasts_the_pictures_is_no_truncation(convert, carphone, name):
    source = ("-t", "1", "-i", carphone, "-f", "lavfi", "-i", "sine=d=3")
    assert len(frames(convert(name, "-deadline realtime", source))) == 30


@pytest.mark.parametrize(("size", "shape"), [("175x143", (143, 175)), ("3840x2160", (2160, 3840))])
def test_odd_and_huge_sizes(convert, size, shape):
    path = convert("a.mp4", f"-vf scale={size},setsar=1 -pix_fmt yuv444p -frames:v 2 -preset ultrafast")
    assert [frame.image.shape for frame in frames(path)] == [shape] * 2


@pytest.mark.parametrize("degrees", [90, 180, 270])
def test_a_phones_rotation_is_applied_as_a_player_would(convert, degrees):
    if "display_rotation" in subprocess.run(["ffmpeg", "-h", "full"], capture_output=True, text=True).stdout:
        tagged = convert("phone.mp4", "-c copy", ("-display_rotation", str(degrees), "-i", convert("plain.mp4")))
    else:
        tagged = convert("phone.mp4", f"-c copy -metadata:s:v rotate={degrees}")
    played = frames(convert("played.mp4", source=("-i", tagged)))[0].image
    assert played.shape == ((144, 176) if degrees == 180 else (176, 144))
    assert likeness(frames(tagged)[0].image, played) > 0.98


@pytest.mark.parametrize("degrees", [90, 180, 270])
def test_rotate_turns_clockwise(carphone, degrees):
    assert np.array_equal(frames(carphone, degrees)[0].image, np.rot90(frames(carphone)[0].image, -degrees // 90))


@pytest.mark.parametrize("name", ["a.mp4", "a.mkv"])
def test_a_variable_frame_rate_keeps_its_gaps(convert, name):
    read = frames(convert(name, r"-vf select=lt(n\,5)+not(mod(n\,7)) -vsync vfr"))
    assert [round(frame.t / INTERVAL) for frame in read] == [0, 1, 2, 3, 4, 7, 14, 21, 28]


@pytest.mark.parametrize("name", ["rpicam.h264", "rpicam.mjpeg"])
def test_a_raw_stream_is_timed_by_the_stated_rate(convert, caplog, name):
    path = convert(name)
    assert [frame.t for frame in frames(path)] == pytest.approx([n / 30 for n in range(30)])
    assert "timed at 30 fps" in caplog.text
    assert frames(path, 0, 10)[-1].t == pytest.approx(2.9)


def test_time_rises_through_recordings_that_were_joined(convert):
    path = convert("a.ts", "-c:v libx264")
    path.write_bytes(path.read_bytes() * 2)
    assert np.diff([frame.t for frame in frames(path)]) == pytest.approx([INTERVAL] * 59, abs=0.002)


@pytest.mark.parametrize(
    ("name", "options"),
    [("a.mp4", "-movflags faststart"), ("a.mkv", ""), ("a.avi", ""), ("a.y4m", "-vf setsar=1 -frames:v 29")],
)
def test_a_truncated_file_gives_what_it_has_and_then_says_so(convert, capfd, name, options):
    path = convert(name, options)
    path.write_bytes(path.read_bytes()[: path.stat().st_size * 4 // 5])
    read = []
    with pytest.raises(CameraError, match="truncated; it ends after"), VideoFile(path) as video:
        read.extend(video)
    assert 2 < len(read) < 30
    assert capfd.readouterr().err == ""


def test_whole_files_with_fewer_frames_than_stated_or_a_trailer_are_not_truncated(convert, carphone):
    cut = convert("cut.mp4", "-c copy", ("-ss", "3", "-i", carphone))
    cut.write_bytes(cut.read_bytes() + b"\x7f\x00\x01\x0a\x0e\x00\x00\x00Image_UTC_Data")
    assert len(frames(cut)) == 30


def test_damage_in_the_middle_loses_only_those_frames(convert):
    path = convert("a.mp4", "-g 5 -bf 0")
    data = bytearray(path.read_bytes())
    data[len(data) // 3 : len(data) // 2] = bytes(len(data) // 2 - len(data) // 3)
    path.write_bytes(data)
    assert frames(path)[-1].t == pytest.approx(29 * INTERVAL)


def test_what_is_not_a_usable_video_is_refused_by_cause(convert, carphone, tmp_path, capfd):
    contents = {"empty.mp4": b"", "half.mp4": carphone.read_bytes()[:2000], "notes.txt": Path(__file__).read_bytes()}
    for name, data in (contents | {"noise.mp4": np.random.default_rng(0).bytes(50_000)}).items():
        (tmp_path / name).write_bytes(data)
    causes = {
        tmp_path / "absent.mp4": "no such file",
        tmp_path: "not a video",
        tmp_path / "empty.mp4": "empty",
        tmp_path / "half.mp4": "truncated",
        tmp_path / "notes.txt": "not a video",
        tmp_path / "noise.mp4": "not a video",
        convert("sound.wav", source=("-f", "lavfi", "-i", "sine=d=0.1")): "not a video",
        convert("photo.jpg", "-frames:v 1"): "a single picture",
        convert("tiny.mp4", "-s 32x24"): "32x24 is too small",
    }
    for path, cause in causes.items():
        with pytest.raises(CameraError) as raised:
            VideoFile(path)
        assert cause in str(raised.value).removeprefix(f"{path}: ")
    assert capfd.readouterr().err == ""
