"""People whom a test model never sees, so that its figures say something about strangers."""

# Their failures were looked at while the models and rules were designed.
DEVELOPMENT = {"zju03", "zju09", "zju17", "yawdd_f10", "yawdd_f15", "yawdd_f35", "hw051", "felix", "raj1", "lp_d13"}
# Kept from the test models, and from the rules but for the three that docs/accuracy.md owns up to.
KEPT_OUT = {
    "zju07",
    "zju13",
    "zju19",
    "yawdd_f12",
    "yawdd_f21",
    "yawdd_f27",
    "hw053",
    "auduno",
    "lp_d20",
    "grid_swiz3n",
}
