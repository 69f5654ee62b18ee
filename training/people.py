"""People whom the shipped models never see, so that their figures say something about strangers."""

KEPT_OUT = {
    *("zju07", "zju13", "zju19", "yawdd_f12", "yawdd_f21", "yawdd_f27", "hw053", "auduno", "lp_d20", "grid_swiz3n"),
    *("wild_11", "wild_16", "wild_36", "wild_41", "wild_46", "wild_71", "wild_88"),
    *("pointing_4", "pointing_9", "pointing_12"),
}
KEPT_OUT_PHOTOGRAPHS = 4  # one in this many of FairFace's, by its number


def is_stranger(person: str) -> bool:
    kind, _, number = person.rpartition("_")
    return person in KEPT_OUT or kind == "vlog" or (kind == "fairface" and int(number) % KEPT_OUT_PHOTOGRAPHS == 0)
