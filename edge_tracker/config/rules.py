"""Settings for the rules that turn face states into events.

Every number is bounded to a range in which its rule can still fire: only an `_enabled` switch turns a rule off.
The default timings follow summaries of Euro NCAP's driver monitoring protocol.
"""

from typing import Annotated, Literal

from msgspec import Meta

from edge_tracker.config.section import Conflict, Section


class Eyes(Section, frozen=True):
    """Reading the lids."""

    closed_threshold: Annotated[
        float,
        Meta(ge=0.1, le=0.6, description="Openness (0 shut, 1 this person's open) under which the eyes count as shut."),
    ] = 0.2
    reopen_margin: Annotated[
        float, Meta(ge=0, le=0.25, description="How far above `closed_threshold` the eyes must open to end an alarm.")
    ] = 0.15
    blink_depth: Annotated[
        float, Meta(ge=0.15, le=0.8, description="Share of their recent opening that the lids must lose in a blink.")
    ] = 0.33
    visible_threshold: Annotated[
        float, Meta(ge=0.2, le=0.8, description="How sure the tracker must be that an eye is in view to read it.")
    ] = 0.5
    hidden_s: Annotated[
        float, Meta(ge=0.5, le=5, description="Seconds of a face with no readable eye before `eyes_hidden`.")
    ] = 1.5
    use: Annotated[
        Literal["auto", "left", "right"],
        Meta(description="The eye to read, as the person would name it, for someone who has one working eye."),
    ] = "auto"


class Alerts(Section, frozen=True):
    """When to raise each alert."""

    closure_enabled: Annotated[bool, Meta(description="Raise `microsleep`, `sleep` and `unresponsive`.")] = True
    microsleep_s: Annotated[float, Meta(ge=0.5, le=15, description="Seconds of shut eyes before `microsleep`.")] = 1.0
    sleep_s: Annotated[float, Meta(ge=0.5, le=60, description="Seconds of shut eyes before `sleep`.")] = 3.0
    unresponsive_s: Annotated[
        float, Meta(ge=0.5, le=120, description="Seconds of shut eyes before `unresponsive`.")
    ] = 6.0
    slump_enabled: Annotated[
        bool, Meta(description="Count a head that falls out of view with closing eyes as shut eyes.")
    ] = True
    yawn_hold_s: Annotated[
        float, Meta(ge=0, le=6, description="Seconds for which the eyes may stay shut in a yawn with no alarm.")
    ] = 4.5
    laugh_hold_s: Annotated[
        float, Meta(ge=0, le=4, description="Seconds for which the eyes may stay shut in a laugh with no alarm.")
    ] = 2.0
    speech_hold_s: Annotated[
        float,
        Meta(ge=0, le=30, description="Seconds for which the lowered lids of somebody who is talking are a look down."),
    ] = 12.0

    unwatched_enabled: Annotated[bool, Meta(description="Raise `unwatched`.")] = True
    unwatched_s: Annotated[
        float, Meta(ge=2, le=600, description="Seconds with no face, or no eyes, before `unwatched`.")
    ] = 10.0

    distracted_enabled: Annotated[bool, Meta(description="Raise `distracted`.")] = True
    distracted_yaw_deg: Annotated[
        float, Meta(ge=10, le=50, description="Degrees left or right of the usual gaze that count as looking away.")
    ] = 30.0
    distracted_pitch_deg: Annotated[
        float, Meta(ge=10, le=40, description="Degrees above or below the usual gaze that count as looking away.")
    ] = 22.0
    distracted_s: Annotated[float, Meta(ge=1, le=30, description="Seconds of one look away before `distracted`.")] = 3.0
    distracted_total_s: Annotated[
        float, Meta(ge=2, le=60, description="Seconds of looks away, within the window, before `distracted`.")
    ] = 10.0
    distracted_window_s: Annotated[
        float, Meta(ge=5, le=120, description="Seconds over which looks away are added up.")
    ] = 30.0

    blink_enabled: Annotated[bool, Meta(description="Report each `blink`.")] = True

    perclos_enabled: Annotated[bool, Meta(description="Let PERCLOS raise `drowsy`.")] = True
    perclos: Annotated[
        float,
        Meta(ge=0.02, le=0.5, description="Share of the last minute with the eyes shut, ordinary blinks left out."),
    ] = 0.15

    long_blinks_enabled: Annotated[bool, Meta(description="Let long blinks raise `drowsy`.")] = True
    long_blink_s: Annotated[
        float, Meta(ge=0.3, le=2, description="Seconds of shut eyes that make a blink a long one.")
    ] = 0.5
    long_blinks: Annotated[int, Meta(ge=1, le=20, description="Long blinks in a minute that raise `drowsy`.")] = 4

    heavy_lids_enabled: Annotated[bool, Meta(description="Let lids that stay low raise `drowsy`.")] = True
    heavy_lids_openness: Annotated[
        float, Meta(ge=0.2, le=0.7, description="Openness under which the lids count as heavy.")
    ] = 0.5
    heavy_lids_s: Annotated[
        float, Meta(ge=10, le=55, description="Seconds of heavy lids in a minute that raise `drowsy`.")
    ] = 40.0

    yawns_enabled: Annotated[bool, Meta(description="Report each `yawn`, and let yawns raise `drowsy`.")] = True
    yawn_opening: Annotated[
        float, Meta(ge=0.25, le=0.8, description="Gap between the lips in a yawn, over the distance between the eyes.")
    ] = 0.45
    yawn_s: Annotated[float, Meta(ge=0.3, le=4, description="Seconds for which a yawn keeps that gap.")] = 1.2
    yawns: Annotated[int, Meta(ge=1, le=10, description="Yawns within `history_s` that raise `drowsy`.")] = 3

    nods_enabled: Annotated[bool, Meta(description="Report each `nod`, and let nods raise `drowsy`.")] = True
    nod_deg: Annotated[float, Meta(ge=5, le=30, description="Degrees by which the head drops in a nod.")] = 12.0
    nods: Annotated[int, Meta(ge=1, le=10, description="Nods within `history_s` that raise `drowsy`.")] = 3

    microsleeps_enabled: Annotated[bool, Meta(description="Let repeated microsleeps raise `drowsy`.")] = True
    microsleeps: Annotated[
        int, Meta(ge=1, le=10, description="Microsleeps within `history_s` that raise `drowsy`.")
    ] = 2

    history_s: Annotated[
        float, Meta(ge=120, le=1800, description="Seconds over which yawns, nods and microsleeps are counted.")
    ] = 300.0
    recovered_s: Annotated[
        float, Meta(ge=5, le=600, description="Seconds watched with every sign clear of its limit before `recovered`.")
    ] = 30.0

    def conflicts(self) -> list[Conflict]:
        in_order = (
            ("microsleep_s", "sleep_s"),
            ("sleep_s", "unresponsive_s"),
            ("distracted_s", "distracted_total_s"),
        )
        faults = [
            Conflict(first, f"must not be more than {second} ({getattr(self, second):g})", (second,))
            for first, second in in_order
            if getattr(self, first) > getattr(self, second)
        ]
        if self.distracted_total_s >= self.distracted_window_s:
            message = f"must be less than distracted_window_s ({self.distracted_window_s:g})"
            faults.append(Conflict("distracted_total_s", message, ("distracted_window_s",)))
        return faults
